// The swarm thread's side of the engine: it runs the source a little ahead of the sound.
//
// A source that falls behind is not hurried: its time slips, and meanwhile the drones hold.
#pragma once

#include <functional>

#include "stage/engine/player.h"
#include "stage/sources/source.h"

namespace flocksong {

class Feeder {
 public:
  Feeder(Source& source, Player& player, int sample_rate);

  void obey(const SwarmOrders& orders);

  // Passes on the next moment if it is due before `horizon`, and says whether it did.
  bool feed_one(SampleTime horizon);

  // Told of each step and of each of a take's changes, with the sample at which it will sound.
  std::function<void(const Observation&, const Cue&, SampleTime)> on_step;
  std::function<void(const SoundEvent&)> on_event;

  // How far the source's time has fallen behind the sound's.
  SampleTime slip() const { return slip_; }

 private:
  void pass(const Observation& observation, SampleTime at);

  Source& source_;
  Player& player_;
  int sample_rate_;
  SampleTime slip_;
  bool frozen_ = false;
  bool resting_ = false;
  std::optional<Observation> last_;
};

}  // namespace flocksong
