#include "metrics/groups.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/search/crowd.h"
#include "core/search/neighbours.h"

namespace flocksong {

Slot GroupFinder::root(Slot slot) {
  while (parent_[slot] != slot) slot = parent_[slot] = parent_[parent_[slot]];
  return slot;
}

void GroupFinder::join(Slot a, Slot b) {
  a = root(a);
  b = root(b);
  parent_[std::max(a, b)] = std::min(a, b);
}

bool GroupFinder::link_within(const NeighbourIndex& index, uint32_t pack, float radius) {
  const auto bits = contacts(index, pack, pack, radius);
  int parts = 0;
  for (uint32_t left = (1U << index.birds_in(pack)) - 1; left != 0; ++parts) {
    const Slot first = pack * kPackSize + std::countr_zero(left);
    for (uint32_t reached = left & -left; (reached & left) != 0;) {
      const int lane = std::countr_zero(reached & left);
      parent_[pack * kPackSize + lane] = first;
      reached |= bits[lane];
      left &= ~(1U << lane);
    }
  }
  return parts == 1;
}

void GroupFinder::link_between(const NeighbourIndex& index, uint32_t pack, uint32_t other, float radius) {
  // Inside a flock nearly every pair of packs ends here, so a crowd costs little more than a sparse swarm.
  if (are_one(pack, other)) return;
  const bool both_whole = whole_[pack] != 0 && whole_[other] != 0;
  const auto bits = contacts(index, pack, other, radius);
  for (uint32_t lane = 0; lane < kPackSize; ++lane) {
    for (uint32_t left = bits[lane]; left != 0; left &= left - 1) {
      join(other * kPackSize + lane, pack * kPackSize + std::countr_zero(left));
      if (both_whole) return;
      if (whole_[pack] != 0) break;
    }
  }
  for (const uint32_t each : {pack, other}) {
    if (whole_[each] != 0) continue;
    const Slot first = root(each * kPackSize);
    uint32_t lane = 1;
    while (lane < index.birds_in(each) && root(each * kPackSize + lane) == first) ++lane;
    whole_[each] = lane == index.birds_in(each) ? 1 : 0;
  }
}

bool GroupFinder::are_one(uint32_t pack, uint32_t other) {
  return whole_[pack] != 0 && whole_[other] != 0 && root(pack * kPackSize) == root(other * kPackSize);
}

void GroupFinder::link_to_earlier(const NeighbourIndex& index, uint32_t pack, float radius) {
  if (!is_crowded(index, pack, radius)) {
    // The latest is nearly always a neighbour, and once it is joined the rest are known to be.
    const auto packs = packs_near(index, pack, radius);
    for (auto other = std::ranges::lower_bound(packs, pack); other != packs.begin();)
      link_between(index, pack, *--other, radius);
    return;
  }
  for (const PackRun& run : runs_near(index, pack, radius)) {
    for (uint32_t other = std::min(run.end, pack); other > run.begin;) {
      link_between(index, pack, --other, radius);
      if (are_one(pack, other)) other = one_since_[other];
    }
  }
}

// Two packs of one group have nothing to link. So where most are in one, only the others need a search, which
// then looks both ways.
void GroupFinder::link_the_rest(const NeighbourIndex& index, float radius) {
  if (put_off_.empty()) return;
  const uint32_t usual = put_off_[put_off_.size() / 2];
  outsiders_.clear();
  for (uint32_t pack = 0; pack < index.packs().count; ++pack) {
    if (!are_one(pack, usual)) outsiders_.push_back(pack);
  }
  const auto crowded = [&](uint32_t pack) { return is_crowded(index, pack, radius); };
  if (2 * outsiders_.size() > put_off_.size() || std::ranges::any_of(outsiders_, crowded)) {
    for (const uint32_t pack : put_off_) link_to_earlier(index, pack, radius);
    return;
  }
  for (const uint32_t pack : outsiders_) {
    for (const uint32_t other : packs_near(index, pack, radius)) link_between(index, pack, other, radius);
  }
}

// A counting sort of the birds by their root.
void GroupFinder::collect(uint32_t smallest) {
  constexpr uint32_t kTooSmall = UINT32_MAX;
  tally_.assign(parent_.size(), 0);
  members_.resize(parent_.size());
  groups_.clear();
  // A parent's slot is never above its child's, so one pass in order flattens every chain.
  for (Slot& parent : parent_) ++tally_[parent = parent_[parent]];
  uint32_t start = 0;
  for (uint32_t& tally : tally_) {
    const uint32_t size = std::exchange(tally, kTooSmall);
    if (size < smallest) continue;
    groups_.emplace_back(&members_[start], size);
    tally = std::exchange(start, start + size);
  }
  for (Slot slot = 0; slot < parent_.size(); ++slot) {
    if (uint32_t& next = tally_[parent_[slot]]; next != kTooSmall) members_[next++] = slot;
  }
}

std::span<const std::span<const Slot>> GroupFinder::find(const NeighbourIndex& index, float link_radius_px,
                                                         int smallest) {
  parent_.resize(index.size());
  whole_.resize(index.packs().count);
  one_since_.resize(index.packs().count);
  put_off_.clear();
  for (uint32_t pack = 0; pack < index.packs().count; ++pack) {
    whole_[pack] = link_within(index, pack, link_radius_px) ? 1 : 0;
    if (pack > 0) link_between(index, pack, pack - 1, link_radius_px);
    if (pack > 0 && are_one(pack, pack - 1) && !is_crowded(index, pack, link_radius_px)) {
      put_off_.push_back(pack);
    } else {
      link_to_earlier(index, pack, link_radius_px);
    }
    one_since_[pack] = pack > 0 && are_one(pack, pack - 1) ? one_since_[pack - 1] : pack;
  }
  link_the_rest(index, link_radius_px);
  collect(static_cast<uint32_t>(smallest));
  return groups_;
}

}  // namespace flocksong
