#include "stage/engine/controls.h"

namespace flocksong {

Controls::Controls(const PreparedRun& run)
    : conductor({run.name, "", run.setup.patch}, run.library, run.setup.silent),
      midi(run.midi_maps, conductor, monitor) {
  if (run.show) show.emplace(*run.show, conductor, run.setup.sound.seed);
}

void Controls::advance(double now_s, std::optional<std::time_t> wall) {
  const auto ticks = static_cast<int64_t>(now_s * kStepsPerSecond + 1e-6);
  if (std::exchange(ticks_, ticks) == ticks) return;
  conductor.advance(now_s);
  if (show) show->advance(now_s, wall);
}

void Controls::send_to(Player& player) {
  if (waiting_.empty()) {
    for (const SoundEvent& event : conductor.drain_sound_events()) waiting_.push_back(event);
  }
  while (!waiting_.empty() && player.controls.push(waiting_.front())) waiting_.pop_front();
}

}  // namespace flocksong
