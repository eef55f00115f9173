// Sends voices, grains, the clock and controllers' lights toward the MIDI ports. For the conductor's thread.
#pragma once

#include "stage/devices/midi_queues.h"
#include "stage/engine/controls.h"
#include "stage/midi/mpe_output.h"
#include "stage/tempo/clock_sender.h"

namespace flocksong {

class MidiSender {
 public:
  MidiSender(MidiQueues& queues, Controls& controls) : queues_(queues), controls_(controls) {}

  void note(const Meters& meters, double now_s);
  void note(const SoundingGrain& grain);
  void send(SampleTime playhead, double now_s);

  // What it sends is timed to the millisecond.
  bool is_prompt() const { return sends("midi.grains") || sends("midi.clock"); }

 private:
  bool sends(std::string_view key) const;
  std::vector<MidiMessage> clock_until(SampleTime playhead);

  MidiQueues& queues_;
  Controls& controls_;
  MpeOutput mpe_;
  ClockSender clock_sender_;
  std::optional<BeatClock> clock_;
  float fade_ = 0;
};

}  // namespace flocksong
