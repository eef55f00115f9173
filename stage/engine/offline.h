// The engine without waiting: the same controls, feeder and player as live, in turn on one thread.
#pragma once

#include "stage/engine/controls.h"
#include "stage/engine/feeder.h"
#include "stage/midi/midi_file.h"

namespace flocksong {

class Offline {
 public:
  // The programme must outlive it.
  Offline(const PreparedRun& run, Player::Options options, MidiFile midi = {});

  // Does all that the other threads would do before the sound reaches `horizon`.
  void prepare_until(SampleTime horizon);
  // It prepares for itself.
  void render_block();

  Controls controls;
  Player player;
  Feeder feeder;

 private:
  int sample_rate_;

  SampleTime start_;

  MidiFile midi_;
  size_t midi_played_ = 0;
};

}  // namespace flocksong
