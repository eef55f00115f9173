// The walk down a NeighbourIndex that every search shares. Included once for each instruction set.
//
// Distances use no fused multiply-add, so every instruction set finds the very same neighbours.
#if defined(FLOCKSONG_CORE_SEARCH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_CORE_SEARCH_INL_H
#undef FLOCKSONG_CORE_SEARCH_INL_H
#else
#define FLOCKSONG_CORE_SEARCH_INL_H
#endif

#include "core/lanes-inl.h"
#include "core/search/crowd.h"
#include "core/search/neighbours.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

struct Vectors {
  Floats x, y, z;
};

HWY_INLINE Vectors all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }

HWY_INLINE Vectors load(const Axes& axes, size_t first) {
  return {load(&axes.x[first]), load(&axes.y[first]), load(&axes.z[first])};
}

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

HWY_INLINE Floats shortest(Floats difference, float period) {
  return difference -
         hn::IfThenElseZero(hn::Abs(difference) > all(period / 2), hn::CopySign(all(period), difference));
}

HWY_INLINE Vectors offset(bool wraps, const Vectors& from, const Vectors& to) {
  const Vectors direct{to.x - from.x, to.y - from.y, to.z - from.z};
  if (!wraps) return direct;
  return {shortest(direct.x, kStageWidthPx), shortest(direct.y, kStageHeightPx), direct.z};
}

HWY_INLINE Floats distance_squared(bool wraps, const Vectors& from, const Vectors& to) {
  const Vectors between = offset(wraps, from, to);
  return dot(between, between);
}

// Everything within a radius of a box.
struct Region {
  bool wraps;
  Vectors centre;
  Vectors half;
  Floats radius_squared;

  HWY_INLINE Flags reaches(const Vectors& other_centre, const Vectors& other_half) const {
    const Vectors between = offset(wraps, centre, other_centre);
    const Vectors gap{hn::Max(hn::Abs(between.x) - half.x - other_half.x, all(0)),
                      hn::Max(hn::Abs(between.y) - half.y - other_half.y, all(0)),
                      hn::Max(hn::Abs(between.z) - half.z - other_half.z, all(0))};
    return dot(gap, gap) <= radius_squared;
  }
};

HWY_INLINE Region region_round(const NeighbourIndex& index, Vec3 centre, Vec3 half, float radius) {
  return {index.space() == Space::torus, all(centre), all(half), all(radius * radius * 1.00001F)};
}

HWY_INLINE Region region_round(const NeighbourIndex& index, uint32_t pack, float radius) {
  return region_round(index, index.packs().centre[pack], index.packs().half[pack], radius);
}

// Writes the indices from `first` that are flagged and below `end`. May write a whole vector.
HWY_INLINE uint32_t* keep(Flags flags, uint32_t first, uint32_t end, uint32_t* out) {
  const Indices indices = hn::Iota(kIndices, 0) + hn::Set(kIndices, first);
  const auto kept = hn::And(hn::RebindMask(kIndices, flags), indices < hn::Set(kIndices, end));
  hn::StoreU(hn::Compress(indices, kept), kIndices, out);
  return out + hn::CountTrue(kIndices, kept);
}

HWY_INLINE uint32_t* keep_reached(const Region& region, const Tier& tier, uint32_t begin, uint32_t end,
                                  uint32_t* out) {
  for (uint32_t i = begin; i < end; i += kLanes) {
    out = keep(region.reaches(load(tier.centre, i), load(tier.half, i)), i, end, out);
  }
  return out;
}

HWY_INLINE std::span<const uint32_t> children_in(const Region& region, const Tier& tier,
                                                 std::span<const uint32_t> parents, const Tier& children,
                                                 uint32_t* out) {
  uint32_t* end = out;
  for (const uint32_t parent : parents) {
    end = keep_reached(region, children, tier.first_child[parent], tier.first_child[parent + 1], end);
  }
  return {out, end};
}

HWY_INLINE std::span<const uint32_t> packs_in(const NeighbourIndex& index, const Region& region,
                                              SearchRoom& room) {
  const auto tiers = index.tiers();
  // Each tier reads one list and writes the other, and the last must write the packs'.
  const auto list_of = [&](size_t depth) {
    return (tiers.size() - depth) % 2 == 1 ? room.packs.data() : room.birds.data();
  };
  std::span<const uint32_t> reached{list_of(0),
                                    keep_reached(region, tiers[0], 0, tiers[0].count, list_of(0))};
  for (size_t depth = 1; depth < tiers.size(); ++depth)
    reached = children_in(region, tiers[depth - 1], reached, tiers[depth], list_of(depth));
  return reached;
}

HWY_INLINE std::span<const Slot> birds_in(const NeighbourIndex& index, const Region& region,
                                          std::span<const uint32_t> packs, SearchRoom& room) {
  Slot* end = room.birds.data();
  const uint32_t size = index.size();
  for (const uint32_t pack : packs) {
    for (Slot slot = pack * kPackSize; slot < (pack + 1) * kPackSize; slot += kLanes) {
      end = keep(region.reaches(load(index.positions(), slot), all(Vec3{0})), slot, size, end);
    }
  }
  return {room.birds.data(), end};
}

// In a crowd, the runs that are wholly within the radius go to `inside`, and their birds are left out.
template <class Inside>
HWY_INLINE std::span<const Slot> birds_round(const NeighbourIndex& index, uint32_t pack, float radius,
                                             Inside inside) {
  SearchRoom& room = search_room(index);
  const Region region = region_round(index, pack, radius);
  if (!is_crowded(index, pack, radius)) return birds_in(index, region, packs_in(index, region, room), room);
  size_t edges = 0;
  for (const PackRun& run : runs_near(index, pack, radius)) {
    if (run.inside) inside(run);
    if (!run.inside) room.packs[edges++] = run.begin;
  }
  return birds_in(index, region, {room.packs.data(), edges}, room);
}

// Of more than four times `most` in a crowd, it is an even sample of about `most`.
HWY_INLINE std::span<const Slot> sample_round(const NeighbourIndex& index, uint32_t pack, float radius,
                                              size_t most) {
  SearchRoom& room = search_room(index);
  const auto runs =
      is_crowded(index, pack, radius) ? runs_near(index, pack, radius) : std::span<const PackRun>();
  size_t birds = 0;
  for (const PackRun& run : runs) birds += birds_of(index, run);
  if (birds <= 4 * most) {
    const Region region = region_round(index, pack, radius);
    return birds_in(index, region, packs_in(index, region, room), room);
  }
  size_t kept = 0;
  size_t next = 0;
  for (const PackRun& run : runs) {
    for (; next < birds_of(index, run); next += 1 + birds / most)
      room.birds[kept++] = run.begin * kPackSize + static_cast<Slot>(next);
    next -= birds_of(index, run);
  }
  return {room.birds.data(), kept};
}

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
