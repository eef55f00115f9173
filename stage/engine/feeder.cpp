#include "stage/engine/feeder.h"

namespace flocksong {

Feeder::Feeder(Source& source, Player& player, int sample_rate)
    : source_(source), player_(player), sample_rate_(sample_rate), slip_(player.now()) {}

void Feeder::obey(const SwarmOrders& orders) {
  frozen_ = orders.frozen;
  resting_ = orders.resting;
  source_.obey(orders);
}

void Feeder::pass(const Observation& observation, SampleTime at) {
  const Cue cue = thin(observation);
  player_.moments.push({at, cue});
  if (on_step) on_step(observation, cue, at);
}

bool Feeder::feed_one(SampleTime horizon) {
  const double time_s = source_.next_time_s();
  if (!std::isfinite(time_s)) return false;
  const SampleTime own = std::llround(time_s * sample_rate_);
  slip_ = std::max(slip_, player_.now() - own);
  const SampleTime at = own + slip_;
  if (resting_ || at >= horizon || player_.moments.full()) return false;

  if (frozen_ && last_) {
    // The flight stands still, and the sound goes on hearing its last moment.
    slip_ += sample_rate_ / kStepsPerSecond;
    last_->encounters.clear();
    last_->encounter_count = 0;
    pass(*last_, at);
    return true;
  }
  Source::Moment moment = source_.next();
  if (auto* observation = std::get_if<Observation>(&moment)) {
    pass(last_.emplace(std::move(*observation)), at);
  } else {
    player_.moments.push({at, std::get<SoundEvent>(moment)});
    if (on_event) on_event(std::get<SoundEvent>(moment));
  }
  return true;
}

}  // namespace flocksong
