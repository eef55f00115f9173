// How far apart animals keep, which sets the scale of data in unknown units.
#pragma once

#include <span>
#include <vector>

#include "core/space.h"

namespace flocksong {

// What simulated birds keep to, and so what the default radii suit.
constexpr double kUsualSpacingPx = 29;

// Adds each place's distance to its nearest neighbour, in the places' own unit.
void add_nearest_distances(std::span<const glm::dvec3> positions, std::vector<double>& distances);

}  // namespace flocksong
