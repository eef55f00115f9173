// The three rules, for one pack of birds. Any thread may ask.
#pragma once

#include "core/flight_settings.h"
#include "core/search/neighbour_index.h"

namespace flocksong {

// By radius, a pack with more candidates than this heeds an even sample of them. It bounds a step's time.
constexpr size_t kMostHeeded = 2048;

struct Flocking {
  PerBird<float> force_x, force_y, force_z;  // px/s²
  PerBird<float> nearest_px;                 // Far away if no bird is within the personal space.
  PerBird<float> reach_px;                   // To the farthest of the seven; 0 by radius.

  Vec3 force(uint32_t lane) const { return {force_x[lane], force_y[lane], force_z[lane]}; }
};

// The weighted sum of separation, alignment and cohesion. Each rule steers by one law:
// cap(unit(direction) * top speed - velocity, max force).
Flocking flock(const NeighbourIndex& index, uint32_t pack, const FlightSettings& settings,
               const PerBird<float>& top_speed);

}  // namespace flocksong
