// The sound's clock.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace flocksong {

// Counted from the start. 64 bits last for ever.
using SampleTime = int64_t;

constexpr SampleTime kNever{INT64_MAX / 2};

// To the nearest sample.
inline SampleTime samples_in(double seconds, int sample_rate) {
  return SampleTime{std::llround(std::clamp(seconds * sample_rate, -1e18, 1e18))};
}

inline double seconds_in(SampleTime time, int sample_rate) { return static_cast<double>(time) / sample_rate; }

}  // namespace flocksong
