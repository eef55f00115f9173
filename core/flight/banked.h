// Flight with wings: birds bank to turn, and so sink, speed up and climb again. Each turns for the roost when
// it passes the edge itself, which is what folds the flock. Any thread may ask, a pack at a time.
#pragma once

#include "core/flight/open_air.h"
#include "core/search/neighbours.h"

namespace flocksong {

// A bird looks at its neighbours every third step, and holds its steering between.
constexpr int kStepsALook = 3;

// What all share in one step. Forces are accelerations, in px/s².
struct BankedRules {
  static BankedRules of(const BankedSettings& settings, size_t count, Vec3 centroid, uint64_t seed,
                        double time_s);

  float separation, alignment, cohesion, noise;
  float spacing_px;
  float lifting_speed;  // At which the wings just bear the bird.

  Vec3 roost;
  float roost_px, homing;
  float height_spring;  // For each px from the roost's height.
  Vec3 centroid;
  float flatness;  // For each px from the flock's middle.
  float straying_px, recall;

  // Slow waves across the flock. Two drape its plane, and two shear it. Without them it is a smooth lozenge.
  struct Ripple {
    Vec3 turns_per_px;
    float phase;
  };
  std::array<Ripple, 4> ripples;
  float drape_px, shear;
};

struct PackOfVectors {
  PerBird<float> x{}, y{}, z{};

  Vec3 operator[](uint32_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(uint32_t lane, Vec3 v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

struct Look {
  PackOfVectors steering;
  PerBird<float> nearest_px, reach_px;
};

// Separation, alignment and cohesion, with the seven nearest.
Look look(const NeighbourIndex& index, uint32_t pack, const Nearest& seven, const BankedRules& rules);

struct Airframes {
  PackOfVectors steering;
  PerBird<float> heed{};    // How much the roost and the flock count beside that, from 0 to 1.
  PerBird<float> thrust{};  // Along its heading.
  PerBird<float> roll{};    // Radians.
  PackOfVectors velocity;   // These two are changed.
  PerBird<float> lean{};    // Its bank without the roll.
};

// One step.
void fly(const NeighbourIndex& index, uint32_t pack, const BankedRules& rules, Airframes& airframes);

}  // namespace flocksong
