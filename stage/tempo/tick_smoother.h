// Where a jittery clock's ticks should have been.
//
// It fits the longest line that the latest ticks agree with, to within the jitter that it measures. So a
// steady clock is averaged over a bar, and a change of tempo is followed within a beat.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "stage/tempo/pulse_fit.h"

namespace flocksong {

class TickSmoother {
 public:
  // Empty until there are enough to tell a tempo from.
  std::optional<PulseFit> add(double time_s);

 private:
  double jitter_s() const;
  size_t longest_agreeing() const;

  std::vector<double> times_s_;
  std::array<size_t, 3> lengths_{};  // What the last few ticks chose.
};

}  // namespace flocksong
