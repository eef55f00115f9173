#include "stage/tempo/clock_follower.h"

#include "audio/sound_settings.h"

namespace flocksong {

bool ClockFollower::is_lost(SampleTime now, const BeatClock& clock) const {
  constexpr double kLostS = 0.3;  // Over two ticks of the slowest tempo.
  return !last_tick_at_ || seconds_in(now - *last_tick_at_, clock.sample_rate) > kLostS;
}

void ClockFollower::tick(SampleTime at, BeatClock& clock) {
  // A clock that returns without a word takes up the beat that has run on.
  if (is_lost(at, clock)) {
    smoother_ = {};
    if (!placed_ && !stopped_) next_tick_.reset();
  }
  last_tick_at_ = at;
  const auto fit = smoother_.add(seconds_in(at, clock.sample_rate));
  const SampleTime true_at = fit ? samples_in(fit->last_s, clock.sample_rate) : at;
  if (fit)
    clock.set_tempo(std::clamp<double>(60 / (kTicksABeat * fit->period_s), kSlowestBpm, kFastestBpm), at);
  clock.stopped = stopped_;
  if (stopped_) return;
  const int64_t place = next_tick_.value_or(std::llround(clock.beat_at(at).count * kTicksABeat));
  clock.set_beat({static_cast<double>(place) / kTicksABeat}, true_at);
  next_tick_ = place + 1;
  placed_ = false;
}

bool ClockFollower::hear(const std::string& device, MidiMessage message, SampleTime at, BeatClock& clock) {
  if (device != leader_ && !is_lost(at, clock)) return false;
  switch (message.status) {
    case MidiMessage::kTick:
      leader_ = device;
      tick(at, clock);
      return true;
    case MidiMessage::kStop: clock.stopped = stopped_ = true; return true;
    case MidiMessage::kSongPosition:
      next_tick_ = (message.second * 128 + message.first) * kTicksABeat / 4;
      placed_ = true;
      return false;
    case MidiMessage::kStart: next_tick_ = 0; [[fallthrough]];
    case MidiMessage::kContinue:
      // Its ticks may begin afresh, out of step with those that it sent while stopped.
      smoother_ = {};
      stopped_ = false;
      placed_ = true;
      return false;
    default: return false;
  }
}

}  // namespace flocksong
