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

// Someone in the sky, with a level head.
struct Viewpoint {
  Vec3 position;
  Vec3 facing;

  // Clockwise from straight ahead, within half a turn either way.
  float turns_to(Vec3 place) const {
    const Vec3 out = place - position;
    return std::atan2(out.x * facing.y - out.y * facing.x, out.x * facing.x + out.y * facing.y) / kTau;
  }
  float elevation_of(Vec3 place) const {
    const Vec3 out = place - position;
    return std::atan2(out.z, std::hypot(out.x, out.y));
  }
};

struct Elevations {
  float lowest = 0;
  float highest = 0;
};

}  // namespace flocksong
