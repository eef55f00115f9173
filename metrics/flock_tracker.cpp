#include "metrics/flock_tracker.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace flocksong {
namespace {

constexpr uint32_t kNone = UINT32_MAX;
constexpr double kRoundingS = 1e-6;

}  // namespace

std::vector<FlockTracker::Group> FlockTracker::label(std::span<const BirdId> ids,
                                                     std::span<const std::span<const Slot>> groups) {
  for (const Known& known : known_) {
    for (const BirdId id : known.birds) group_of_[seat_of(id)] = kNone;
  }
  std::vector<Group> labelled(groups.size());
  for (uint32_t g = 0; g < groups.size(); ++g) {
    std::vector<BirdId>& birds = labelled[g].birds;
    birds.resize(groups[g].size());
    std::ranges::transform(groups[g], birds.begin(), [&](Slot slot) { return ids[slot]; });
    labelled[g].lowest = std::ranges::min(birds);
    for (const BirdId id : birds) {
      if (seat_of(id) >= group_of_.size()) group_of_.resize(seat_of(id) + 1, kNone);
      group_of_[seat_of(id)] = g;
    }
  }
  return labelled;
}

// Strongest first. Every tie is settled by ids, so the order of birds cannot leak in.
std::vector<FlockTracker::Claim> FlockTracker::claims_on(std::vector<Group>& groups) const {
  std::vector<Claim> claims;
  std::vector<size_t> shared(groups.size());
  std::vector<uint32_t> met;
  for (uint32_t k = 0; k < known_.size(); ++k) {
    for (const BirdId bird : known_[k].birds) {
      const uint32_t group = group_of_[seat_of(bird)];
      if (group != kNone && shared[group]++ == 0) met.push_back(group);
    }
    const bool remembered = known_[k].flock.state == FlockState::remembered;
    for (const uint32_t group : std::exchange(met, {})) {
      const size_t count = std::exchange(shared[group], 0);
      if (remembered && 2 * count < known_[k].birds.size()) continue;
      if (remembered) groups[group].remembered_share = std::max(groups[group].remembered_share, count);
      claims.push_back({k, group, count});
    }
  }
  // A flock that splits evenly leaves a remembered flock its own birds.
  const auto order = [&](const Claim& claim) {
    const Group& group = groups[claim.group];
    return std::tuple(SIZE_MAX - claim.shared, claim.known, group.remembered_share, group.lowest);
  };
  std::sort(claims.begin(), claims.end(),
            [&](const Claim& a, const Claim& b) { return order(a) < order(b); });
  return claims;
}

void FlockTracker::measure(const NeighbourIndex& index, std::span<const Slot> members, Known& known) {
  const size_t sliced = known.slicer.would_cut(members.size()) ? members.size() : 0;
  if (each_bird_.size() < sliced) each_bird_.resize(sliced);
  const auto each_bird = std::span(each_bird_).first(sliced);
  Flock& flock = known.flock;
  flock.measures =
      metrics_.measure(index.space(), index.birds(), members, flock.measures.centroid, each_bird);
  flock.slices = known.slicer.cut(index.space(), each_bird, flock.measures.centroid);
  flock.measures.folding = folding_of(flock.slices);
}

std::vector<Flock> FlockTracker::follow(const NeighbourIndex& index,
                                        std::span<const std::span<const Slot>> slots, double time_s) {
  const double elapsed_s = time_s - std::exchange(last_time_s_, time_s);
  std::erase_if(known_, [&](const Known& known) {
    return known.flock.state == FlockState::remembered && time_s - known.vanished_s > kMemoryS + kRoundingS;
  });
  std::vector<Group> groups = label(index.ids(), slots);
  const std::vector<Claim> claims = claims_on(groups);

  std::vector<uint32_t> heir(known_.size(), kNone);
  std::vector<FlockId> parent(groups.size(), kNoFlock);
  for (const Claim& claim : claims) {
    Group& group = groups[claim.group];
    const Flock& flock = known_[claim.known].flock;
    if (heir[claim.known] == kNone && group.id == kNoFlock) {
      heir[claim.known] = claim.group;
      group.id = flock.id;
    } else if (parent[claim.group] == kNoFlock && flock.state != FlockState::remembered &&
               2 * claim.shared >= group.birds.size()) {
      parent[claim.group] = flock.id;
    }
  }

  std::vector<uint32_t> fresh;
  for (uint32_t g = 0; g < groups.size(); ++g) {
    if (groups[g].id == kNoFlock) fresh.push_back(g);
  }
  std::sort(fresh.begin(), fresh.end(),
            [&](uint32_t a, uint32_t b) { return groups[a].lowest < groups[b].lowest; });
  for (const uint32_t g : fresh) {
    groups[g].id = next_id_++;
    // Its first step adds the elapsed time back, so that its age starts at 0.
    known_.push_back({{groups[g].id, FlockState::forming, {}, parent[g], kNoFlock}, {}, -elapsed_s, 0});
    heir.push_back(g);
  }

  for (const Claim& claim : claims) {
    Known& known = known_[claim.known];
    const bool vanishing = heir[claim.known] == kNone && known.flock.state != FlockState::remembered;
    if (vanishing && known.flock.merged_into == kNoFlock && 2 * claim.shared >= known.birds.size()) {
      known.flock.merged_into = groups[claim.group].id;
    }
  }

  std::vector<Flock> flocks;
  for (size_t k = 0; k < known_.size(); ++k) {
    Known& known = known_[k];
    Flock& flock = known.flock;
    if (heir[k] != kNone) {
      if (flock.state != FlockState::remembered) known.age_s += elapsed_s;
      known.birds = std::move(groups[heir[k]].birds);
      flock.state = known.age_s + kRoundingS >= kEstablishS ? FlockState::established : FlockState::forming;
      flock.merged_into = kNoFlock;
      measure(index, slots[heir[k]], known);
    } else if (flock.state != FlockState::remembered) {
      flock.state = FlockState::remembered;
      known.vanished_s = time_s;
    }
    flocks.push_back(flock);
  }
  group_ids_.clear();
  for (const Group& group : groups) group_ids_.push_back(group.id);
  return flocks;
}

FlockId FlockTracker::flock_of(BirdId bird) const {
  return seat_of(bird) < group_of_.size() && group_of_[seat_of(bird)] != kNone
             ? group_ids_[group_of_[seat_of(bird)]]
             : kNoFlock;
}

}  // namespace flocksong
