// People in the room, as the birds meet them.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "core/bird.h"
#include "core/fixed_vector.h"

namespace flocksong {

constexpr size_t kMostVisitors = 64;

struct Visitor {
  uint32_t id = 0;
  Vec3 position{0};
  Vec3 velocity{0};
  float presence = 1;  // It rises from 0 as they come, and falls as they go.

  bool operator==(const Visitor&) const = default;
  // Above any that is hatched, and not soon used again.
  BirdId bird_id() const { return kMostBirds + id % kVisitorsBirdIds; }
};

inline bool is_a_visitors(BirdId id) { return id >= kMostBirds && id < kMostBirds + kVisitorsBirdIds; }

using Visitors = FixedVector<Visitor, kMostVisitors>;

// The way to the bird from the nearest whose reach it is within. A reach shrinks with its visitor's presence.
inline std::optional<Vec3> from_nearest(std::span<const Visitor> visitors, float reach_px, Space space,
                                        Vec3 bird) {
  std::optional<Vec3> nearest;
  for (const Visitor& visitor : visitors) {
    const Vec3 out = offset(space, visitor.position, bird);
    const float reach = reach_px * visitor.presence;
    if (squared(out) < (nearest ? std::min(squared(*nearest), reach * reach) : reach * reach)) nearest = out;
  }
  return nearest;
}

}  // namespace flocksong
