#include "core/search/crowd.h"

namespace flocksong {
namespace {

struct CrowdWalk {
  const NeighbourIndex& index;
  uint32_t pack;
  float radius_squared;
  std::vector<PackRun>& runs;

  uint32_t first_pack(size_t depth, uint32_t node) const {
    for (; depth + 1 < index.tiers().size(); ++depth) node = index.tiers()[depth].first_child[node];
    return node;
  }

  void visit(size_t depth, uint32_t begin, uint32_t end) const {
    const Tier& tier = index.tiers()[depth];
    const bool of_packs = depth + 1 == index.tiers().size();
    for (uint32_t node = begin; node < end; ++node) {
      const Vec3 between = glm::abs(offset(index.space(), index.packs().centre[pack], tier.centre[node]));
      const Vec3 halves = index.packs().half[pack] + tier.half[node];
      if (squared(glm::max(between - halves, 0.0F)) > radius_squared * 1.00001F) continue;
      PackRun run{first_pack(depth, node), first_pack(depth, node + 1), false, tier.fear[node]};
      run.inside =
          squared(between + halves) < radius_squared * 0.99999F && (pack < run.begin || pack >= run.end);
      if (run.inside || of_packs) {
        runs.push_back(run);
      } else {
        visit(depth + 1, tier.first_child[node], tier.first_child[node + 1]);
      }
    }
  }
};

}  // namespace

bool is_crowded(const NeighbourIndex& index, uint32_t pack, float radius) {
  constexpr uint32_t kWorthWalking = 512;
  return index.size() > kWorthWalking && 400 * squared(index.packs().half[pack]) < radius * radius;
}

std::span<const PackRun> runs_near(const NeighbourIndex& index, uint32_t pack, float radius) {
  thread_local std::vector<PackRun> runs;
  runs.clear();
  CrowdWalk{index, pack, radius * radius, runs}.visit(0, 0, index.tiers()[0].count);
  return runs;
}

}  // namespace flocksong
