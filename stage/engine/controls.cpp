#include "stage/engine/controls.h"

#include "stage/base/bad_input.h"

namespace flocksong {

Controls::Controls(const RunSetup& setup, Repertoire repertoire)
    : conductor({repertoire.name, "", setup.patch}, std::move(repertoire.library), setup.silent,
                std::move(repertoire.samples)),
      midi(std::move(repertoire.midi_maps), conductor, monitor),
      time(conductor, setup.sound.sample_rate) {
  if (repertoire.unedited) conductor.note_saved(*repertoire.unedited);
  conductor.route = [this](const Command& command) { route(command); };
  if (repertoire.show) show.emplace(std::move(*repertoire.show), conductor, setup.sound.seed);
}

void Controls::route(const Command& command) {
  const auto* gesture = std::get_if<Gesture>(&command);
  if (gesture != nullptr && gesture->action == Action::tap) {
    time.tap();
    return;
  }
  if (gesture != nullptr && gesture->action >= Action::pause && gesture->action <= Action::loop) {
    if (!timeline)
      throw BadInput("{} is for a take that is played, and not saved again", name_of(gesture->action));
    timeline(*gesture);
    return;
  }
  const bool may_move = show && (gesture != nullptr || std::holds_alternative<RecallPreset>(command));
  const auto before = may_move ? std::optional(conductor.state()) : std::nullopt;
  if (before && show->takes(command)) {
    history.note_recall(*before);
  } else {
    history.carry_out(command);
  }
}

void Controls::advance(double now_s, std::optional<std::time_t> wall) {
  const auto ticks = static_cast<int64_t>(now_s * kStepsPerSecond + 1e-6);
  if (std::exchange(ticks_, ticks) != ticks) {
    conductor.advance(now_s);
    show ? show->advance(now_s, wall) : door_.keep(true, kLongestFadeS, now_s, wall, conductor);
  }
  if (show) show->play_events(now_s);
}

void Controls::send_to(Player& player, std::optional<SampleTime> at) {
  for (const SoundEvent& event :
       waiting_.empty() ? conductor.drain_sound_events() : std::vector<SoundEvent>()) {
    const auto* change = std::get_if<SetParameter>(&event);
    auto& due = due_[change != nullptr ? std::variant_size_v<SoundEvent> + change->id : event.index()];
    last_due_ = at.value_or(last_due_);
    due = at || due >= player.now() ? std::optional(last_due_) : std::nullopt;
    waiting_.emplace_back(event, due);
  }
  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto& [event, due] = waiting_.front();
    if (!(due ? player.score.push({*due, event}) : player.controls.push(event))) return;
  }
}

}  // namespace flocksong
