// Birds so close together that a radius holds thousands of them are not asked about one by one.
#pragma once

#include "core/search/neighbour_index.h"

namespace flocksong {

// Whether the pack is small beside the radius, in a swarm that is large enough for that to matter.
bool is_crowded(const NeighbourIndex& index, uint32_t pack, float radius);

struct PackRun {
  uint32_t begin;
  uint32_t end;
  bool inside;  // Each of its birds is within the radius of each of the pack's. Otherwise it is one pack.
  float fear;   // Its highest.
};

inline uint32_t birds_of(const NeighbourIndex& index, const PackRun& run) {
  return std::min(run.end * kPackSize, index.size()) - run.begin * kPackSize;
}

// All that may be within the radius, in rising order. The pack itself is never inside.
// The span lasts until this thread's next call.
std::span<const PackRun> runs_near(const NeighbourIndex& index, uint32_t pack, float radius);

}  // namespace flocksong
