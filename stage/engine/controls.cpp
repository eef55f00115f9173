#include "stage/engine/controls.h"

namespace flocksong {

Controls::Controls(const RunSetup& setup, Repertoire repertoire)
    : conductor({repertoire.name, "", setup.patch}, std::move(repertoire.library), setup.silent,
                std::move(repertoire.samples)),
      midi(std::move(repertoire.midi_maps), conductor, monitor),
      time(conductor, setup.sound.sample_rate) {
  conductor.route = [this](const Command& command) { route(command); };
  if (repertoire.show) show.emplace(std::move(*repertoire.show), conductor, setup.sound.seed);
}

void Controls::route(const Command& command) {
  const auto* gesture = std::get_if<Gesture>(&command);
  if (gesture != nullptr && gesture->action == Action::tap) {
    time.tap();
  } else if (!show || !show->takes(command)) {
    conductor.carry_out(command);
  }
}

void Controls::advance(double now_s, std::optional<std::time_t> wall) {
  const auto ticks = static_cast<int64_t>(now_s * kStepsPerSecond + 1e-6);
  if (std::exchange(ticks_, ticks) != ticks) {
    conductor.advance(now_s);
    if (show) show->advance(now_s, wall);
  }
  if (show) show->play_events(now_s);
}

void Controls::send_to(Player& player) {
  if (waiting_.empty()) {
    for (const SoundEvent& event : conductor.drain_sound_events()) waiting_.push_back(event);
  }
  while (!waiting_.empty() && player.controls.push(waiting_.front())) waiting_.pop_front();
}

}  // namespace flocksong
