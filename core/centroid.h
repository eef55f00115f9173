// The middle of a set of places.
#pragma once

#include <span>

#include "core/space.h"

namespace flocksong {

// The mean, which on the torus is the circular mean of each axis. `otherwise` stands in when there are
// no places, and along an axis that they ring evenly.
Vec3 centroid(Space space, std::span<const Vec3> positions, Vec3 otherwise);

}  // namespace flocksong
