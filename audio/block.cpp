#include "audio/block.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/block.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

void mix_block(const Block& from, float first, float last, Block& to) {
  const Floats slope = all((last - first) / kBlockSize);
  for (uint32_t i = 0; i < kBlockSize; i += kLanes) {
    const Floats gain = hn::MulAdd(count_from(static_cast<float>(i + 1)), slope, all(first));
    store(hn::MulAdd(load(&from[i]), gain, load(&to[i])), &to[i]);
  }
}

bool finite_block(const Block& block) {
  Floats sum = all(0);
  for (uint32_t i = 0; i < kBlockSize; i += kLanes) sum = sum + load(&block[i]);
  return hn::AllTrue(kFloats, hn::IsFinite(sum));
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(mix_block);
HWY_EXPORT(finite_block);

void mix(const Block& from, float first, float last, Block& to) {
  HWY_DYNAMIC_DISPATCH(mix_block)(from, first, last, to);
}

bool finite(const Block& block) { return HWY_DYNAMIC_DISPATCH(finite_block)(block); }

}  // namespace flocksong
#endif
