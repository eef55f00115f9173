#include "audio/speakers/placement.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/speakers/placement.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

template <bool kMoves>
HWY_INLINE void add_to_each(const Block& sound, const Placement& from, const Placement& to,
                            std::span<Block> speakers) {
  for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    if (from[speaker] == 0 && to[speaker] == 0) continue;
    const Floats slope = all((to[speaker] - from[speaker]) / kBlockSize);
    const Floats first = all(from[speaker]);
    Block& out = speakers[speaker];
    for (uint32_t i = 0; i < kBlockSize; i += kLanes) {
      const Floats gain = kMoves ? hn::MulAdd(count_from(static_cast<float>(i + 1)), slope, first) : first;
      store(hn::MulAdd(load(&sound[i]), gain, load(&out[i])), &out[i]);
    }
  }
}

void place_moving(const Block& sound, const Placement& from, const Placement& to, std::span<Block> speakers) {
  add_to_each<true>(sound, from, to, speakers);
}

void place_still(const Block& sound, const Placement& placement, std::span<Block> speakers) {
  add_to_each<false>(sound, placement, placement, speakers);
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(place_moving);
HWY_EXPORT(place_still);

void place(const Block& sound, const Placement& from, const Placement& to, std::span<Block> speakers) {
  HWY_DYNAMIC_DISPATCH(place_moving)(sound, from, to, speakers);
}

void place(const Block& sound, const Placement& placement, std::span<Block> speakers) {
  HWY_DYNAMIC_DISPATCH(place_still)(sound, placement, speakers);
}

}  // namespace flocksong
#endif
