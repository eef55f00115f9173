// Finds encounters. For one thread; it shares out its own work.
//
// A pair meets once, on entering the radius, and is apart again only a margin beyond it. The margin is
// a length and not a share of the radius, which could outgrow the room that birds have.
#pragma once

#include "core/neighbour_index.h"
#include "metrics/observation.h"

namespace flocksong {

// A bird follows at most this many close pairs. Past it the step is saturated.
constexpr size_t kMostClosePairs = 48;

class SwarmEvents {
 public:
  // Fills in the observation's encounters, in order of time. Its own time must be set.
  void find(const NeighbourIndex& index, float radius_px, float margin_px, Observation& observation);

  // For a swarm of other birds.
  void forget() { *this = {}; }

 private:
  struct Sighting {
    Vec3 position{0};
    int64_t step = -1;
  };
  // A pair is kept by its lower id alone, so no two threads write one list.
  struct Partners {
    uint32_t count = 0;
    std::array<BirdId, kMostClosePairs> ids{};
  };
  struct Findings {
    std::vector<Encounter> encounters;
    bool saturated = false;
  };

  void part(const Bird& bird, Space space, float apart_px);
  void meet(const Bird& bird, const Bird& other, Space space, float radius_px, Findings& findings);
  void search_pack(const NeighbourIndex& index, uint32_t pack, float radius_px, Findings& findings);

  std::vector<Sighting> now_, before_;  // By bird id, like the partners.
  std::vector<Partners> partners_;
  int64_t step_ = 0;
  double time_s_ = 0;
  double elapsed_s_ = 0;
};

}  // namespace flocksong
