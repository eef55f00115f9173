// Follows a MIDI clock: its ticks, Start, Stop, Continue and Song Position.
#pragma once

#include <string>

#include "audio/tempo/beat_clock.h"
#include "stage/midi/midi_message.h"
#include "stage/tempo/tick_smoother.h"

namespace flocksong {

class ClockFollower {
 public:
  // Returns whether it has moved `clock`. Of several devices, the first leads until it falls silent.
  bool hear(const std::string& device, MidiMessage message, SampleTime at, BeatClock& clock);

  // No tick has come for a while, or ever.
  bool is_lost(SampleTime now, const BeatClock& clock) const;

 private:
  void tick(SampleTime at, BeatClock& clock);

  std::string leader_;
  std::optional<SampleTime> last_tick_at_;
  TickSmoother smoother_;
  // The next tick's place in the song. Empty until a message says it, or a tick is matched to our own beat.
  std::optional<int64_t> next_tick_;
  bool stopped_ = false;
  bool placed_ = false;  // A message has said it, and no tick has used it yet.
};

}  // namespace flocksong
