// Gives each step's groups the identities of earlier flocks. For one thread.
//
// An id follows the largest share of its birds through splits and merges. A flock that vanishes is
// remembered for a moment, and has its id and standing back if half of its birds regroup in that time.
#pragma once

#include "metrics/slicer.h"
#include "metrics/swarm_metrics.h"

namespace flocksong {

constexpr double kEstablishS = 0.5;
constexpr double kMemoryS = 0.33;

class FlockTracker {
 public:
  // Returns every flock that exists or is remembered, oldest first.
  std::vector<Flock> follow(const NeighbourIndex& index, std::span<const std::span<const Slot>> groups,
                            double time_s);

  // Which flock a bird was in at the last step, or kNoFlock.
  FlockId flock_of(BirdId bird) const;

  // For a swarm of other birds. Ids go on rising.
  void forget() {
    known_.clear();
    group_of_.clear();
  }

 private:
  struct Known {
    Flock flock;
    std::vector<BirdId> birds;
    double age_s = 0;  // Time spent remembered does not count.
    double vanished_s = 0;
    Slicer slicer;
  };
  // The birds that one earlier flock and one present group have in common.
  struct Claim {
    uint32_t known;
    uint32_t group;
    size_t shared;
  };
  struct Group {
    std::vector<BirdId> birds;
    BirdId lowest = UINT32_MAX;
    size_t remembered_share = 0;
    FlockId id = kNoFlock;
  };

  std::vector<Group> label(std::span<const BirdId> ids, std::span<const std::span<const Slot>> groups);
  std::vector<Claim> claims_on(std::vector<Group>& groups) const;
  void measure(const NeighbourIndex& index, std::span<const Slot> members, Known& known);

  SwarmMetrics metrics_;
  std::vector<Slice> each_bird_;
  std::vector<Known> known_;
  std::vector<uint32_t> group_of_;  // By seat.
  std::vector<FlockId> group_ids_;
  FlockId next_id_ = 1;
  double last_time_s_ = 0;
};

}  // namespace flocksong
