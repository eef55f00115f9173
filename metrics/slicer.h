// Cuts one flock into slices, step after step.
#pragma once

#include <span>

#include "metrics/observation.h"

namespace flocksong {

// A flock has slices from this many birds, and keeps them down to three quarters of it.
constexpr size_t kSmallestSliced = 200;

class Slicer {
 public:
  bool would_cut(size_t birds) const { return birds >= (axis_ ? kSmallestSliced * 3 / 4 : kSmallestSliced); }
  // Each bird is a slice of one, placed from the centroid.
  Slices cut(Space space, std::span<const Slice> each_bird, Vec3 centroid);

 private:
  // It is never found afresh, but turns toward the flock's longest axis, so that the slices cannot change
  // ends.
  std::optional<Vec3> axis_;
};

float folding_of(const Slices& slices);

}  // namespace flocksong
