// Sends voices, grains and controllers' lights toward the MIDI ports. For the conductor's thread.
#pragma once

#include "stage/devices/midi_queues.h"
#include "stage/engine/controls.h"
#include "stage/midi/mpe_output.h"

namespace flocksong {

class MidiSender {
 public:
  MidiSender(MidiQueues& queues, Controls& controls) : queues_(queues), controls_(controls) {}

  void note(const Meters& meters, double now_s);
  void note(const SoundingGrain& grain);
  void send(SampleTime playhead, double now_s);

  bool sends_grains() const;

 private:
  MidiQueues& queues_;
  Controls& controls_;
  MpeOutput mpe_;
  float fade_ = 0;
};

}  // namespace flocksong
