// Chooses the bird that carries the camera, and keeps to it.
#pragma once

#include "core/flight/open_air.h"
#include "metrics/observation.h"

namespace flocksong {

class Rider {
 public:
  // Where it is, if there are any birds.
  std::optional<Vec3> follow(std::span<const Bird> birds, const Measures& swarm) {
    auto bird = std::ranges::find(birds, id_, &Bird::id);
    // A bird at the front would see only empty sky.
    const float behind_px = 0.7F * flock_radius_px(birds.size());
    if (bird == birds.end()) {
      bird = std::ranges::min_element(birds, {}, [&](const Bird& each) {
        return squared(each.position + behind_px * unit(each.velocity) - swarm.centroid);
      });
    }
    if (bird == birds.end()) return std::nullopt;
    id_ = bird->id;
    return bird->position;
  }

 private:
  std::optional<BirdId> id_;
};

}  // namespace flocksong
