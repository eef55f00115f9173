#include "audio/speakers/placement.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/speakers/placement.cpp"
#include <hwy/foreach_target.h>

#include "audio/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

void place_moving(const Block& sound, const Placement& from, const Placement& to, std::span<Block> speakers) {
  const HeldBlock held(sound);
  for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    if (from[speaker] != 0 || to[speaker] != 0)
      held.add(RampedGain{from[speaker], to[speaker]}, speakers[speaker]);
  }
}

void place_still(const Block& sound, const Placement& placement, std::span<Block> speakers) {
  const HeldBlock held(sound);
  for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    if (placement[speaker] != 0) held.add(SteadyGain{placement[speaker]}, speakers[speaker]);
  }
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
