// Exact questions about the neighbours of one pack of birds. Any thread may ask.
//
// "Within" includes the radius itself. A returned span lasts until this thread's next search.
#pragma once

#include "core/search/neighbour_index.h"

namespace flocksong {

constexpr uint32_t kNearestCount = 7;

// For each byte, where its set bits are. Looking them up is quicker than AVX2's way to compress lanes.
alignas(32) inline constexpr auto kPlacesOfBits = [] {
  std::array<std::array<uint32_t, 8>, 256> places{};
  for (uint32_t byte = 0; byte < places.size(); ++byte) {
    for (uint32_t bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1U) != 0) places[byte][count++] = bit;
    }
  }
  return places;
}();

// Each thread's room for candidates, so that a search does not allocate.
struct SearchRoom {
  std::vector<uint32_t> packs;
  std::vector<Slot> birds;
};
SearchRoom& search_room(const NeighbourIndex& index);

// Supersets, in rising order, of the packs or birds within `radius` of any bird in the pack.
std::span<const uint32_t> earlier_packs_near(const NeighbourIndex& index, uint32_t pack, float radius);
// Only those after the slot `after`. In a crowd it may stop once it has `enough`.
std::span<const Slot> birds_near(const NeighbourIndex& index, uint32_t pack, float radius, Slot after,
                                 size_t enough);

// For each bird of the other pack, a bit for every bird of the pack within `radius` of it, itself included.
PerBird<uint16_t> contacts(const NeighbourIndex& index, uint32_t pack, uint32_t other_pack, float radius);

// Pairs that are within a radius now and were not a step ago, or were and are not.
struct Crossings {
  static constexpr size_t kMostOthers = 64;
  struct With {
    Slot other;
    uint32_t lanes;  // A bit for each bird of the pack.
  };

  // `positions_before` are by the present slots. It replaces what was found, and adds to the tallies.
  void find(const NeighbourIndex& index, const Axes& positions_before, uint32_t pack,
            std::span<const Slot> others);
  std::span<const With> found() const { return {room.data(), count}; }

  float radius, radius_before;
  size_t close = 0, was_close = 0;  // Pairs within each.
  size_t count = 0;
  std::array<With, kMostOthers> room{};
};

// These leave the bird itself out.
PerBird<float> count_within(const NeighbourIndex& index, uint32_t pack, float radius);
PerBird<float> highest_fear_within(const NeighbourIndex& index, uint32_t pack, float radius);

struct Nearest {
  uint32_t count;                                  // Fewer than seven only in a smaller swarm.
  std::array<PerBird<Slot>, kNearestCount> slots;  // By rank, in about the order of distance.
};

// Bird::reach_px only makes this faster: the answer is exact whatever it holds.
Nearest nearest(const NeighbourIndex& index, uint32_t pack);

}  // namespace flocksong
