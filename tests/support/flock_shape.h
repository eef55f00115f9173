// The shape of the largest flock in a swarm, as field studies of starlings give it.
#pragma once

#include <vector>

#include "core/search/neighbour_index.h"

namespace flocksong {

struct FlockShape {
  // Birds within 3 m are of one flock.
  static FlockShape of(const NeighbourIndex& index);

  double width;      // Times the thickness, by the principal axes.
  double length;     // The same.
  double levelness;  // 1 if it is thinnest along gravity.
  double polarization;
  double nearest_m;  // The mean, over the whole swarm.
  double flocks;
  double largest_share;
};

double percentile(const std::vector<FlockShape>& shapes, double FlockShape::* field, double percent);

}  // namespace flocksong
