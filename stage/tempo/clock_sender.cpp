#include "stage/tempo/clock_sender.h"

#include <utility>

namespace flocksong {

std::vector<MidiMessage> ClockSender::stop() {
  last_tick_.reset();
  if (!std::exchange(started_, false)) return {};
  return {{MidiMessage::kStop}};
}

std::vector<MidiMessage> ClockSender::advance(SampleTime now, const BeatClock& clock, int beats_a_bar) {
  constexpr int64_t kJumpTicks = kTicksABeat / 2;  // Less is made up for, by hurrying or by waiting.
  const auto due = static_cast<int64_t>(std::floor(clock.beat_at(now).count * kTicksABeat));
  std::vector<MidiMessage> messages;
  if (last_tick_ && std::abs(due - *last_tick_) > kJumpTicks) messages = stop();
  if (clock.stopped && std::exchange(started_, false)) messages.push_back({MidiMessage::kStop});
  int64_t tick = last_tick_.value_or(due - 1);
  while (tick < due) {
    const bool at_bar = ++tick % (int64_t{beats_a_bar} * kTicksABeat) == 0;
    if (at_bar && !clock.stopped && !std::exchange(started_, true)) messages.push_back({MidiMessage::kStart});
    messages.push_back({MidiMessage::kTick});
  }
  last_tick_ = tick;
  return messages;
}

}  // namespace flocksong
