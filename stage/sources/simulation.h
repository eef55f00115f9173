// The simulated swarm as a source.
#pragma once

#include "core/swarm.h"
#include "stage/sources/measured_source.h"

namespace flocksong {

class Simulation : public MeasuredSource {
 public:
  Simulation(const Patch& patch, uint64_t seed);

  double next_time_s() override { return static_cast<double>(steps_) / kStepsPerSecond; }
  Moment next() override;
  void obey(const SwarmOrders& orders) override;
  std::span<const Bird> birds() const override { return swarm_.birds(); }

 private:
  void hatch_again(uint64_t seed);

  uint64_t seed_;
  Swarm swarm_;
  int64_t steps_ = 0;
};

}  // namespace flocksong
