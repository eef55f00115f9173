// One animal at one moment, simulated or tracked.
#pragma once

#include "core/space.h"

namespace flocksong {

// Small and dense, so that it can index an array. It stays with its bird.
using BirdId = uint32_t;

constexpr int kMostBirds = 100000;

struct Bird {
  Vec3 position{0};  // px
  Vec3 velocity{0};  // px/s
  BirdId id = 0;
  bool has_velocity = true;  // A tracker may not know it.
  bool braking = false;
  uint8_t alarm_steps = 0;  // Counts down from the moment that it took fright.
  uint8_t kick_steps = 0;   // Counts down while a kick holds it back.
  float fear = 0;           // 0 to 1
  float escape = 0;         // 0 to 1: how far flight from the hawk has replaced flocking.
  float density = 0;        // Smoothed count of neighbours.
  float hawk_density = 0;   // The same within the hawk's own radius.
  float rebound = 0;        // 0 to 1: recent braking, which overshoot gives back as speed.
  float wander_left = 0;    // Unit variance.
  float wander_up = 0;
  float reach_px = 0;  // To its seventh neighbour a step ago: the next search's first guess.
};

}  // namespace flocksong
