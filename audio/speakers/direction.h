// Which way a sound comes from.
#pragma once

#include "core/space.h"

namespace flocksong {

constexpr float kDegree = kPi / 180;
// The middle of the stage, in a ring's turns.
constexpr float kAhead = 0.5F;

// A unit vector with x ahead, y to the left and z up, as ambisonics and SOFA files have it. `turns` go
// clockwise, and `elevation` is in radians.
inline Vec3 direction_of(float turns, float elevation) {
  const float leftward = kTau * (kAhead - turns);
  return {std::cos(leftward) * std::cos(elevation), std::sin(leftward) * std::cos(elevation),
          std::sin(elevation)};
}

struct Elevations {
  float lowest = 0;
  float highest = 0;
};

}  // namespace flocksong
