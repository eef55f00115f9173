// The greatest distance between any two places, exactly, without trying every pair.
#pragma once

#include <span>

#include "core/space.h"

namespace flocksong {

// Reorders and overwrites `positions`. Any `middle` gives the same answer; a central one gives it sooner.
float diameter(Space space, std::span<Vec3> positions, Vec3 middle);

}  // namespace flocksong
