// A block in SIMD lanes, for the kernels that mix. Highway includes this once for each instruction set.
#if defined(FLOCKSONG_AUDIO_BLOCK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_AUDIO_BLOCK_INL_H
#undef FLOCKSONG_AUDIO_BLOCK_INL_H
#else
#define FLOCKSONG_AUDIO_BLOCK_INL_H
#endif

#include "audio/block.h"
#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

// A gain over a block. It reaches `last` at the last sample.
struct RampedGain {
  HWY_INLINE Floats at(uint32_t i) const {
    return hn::MulAdd(count_from(static_cast<float>(i + 1)), all((last - first) / kBlockSize), all(first));
  }

  float first, last;
};

// The same for any value, where the lanes are channels and not samples.
HWY_INLINE Block swept(float from, float to) {
  Block values;
  for (uint32_t i = 0; i < kBlockSize; i += kLanes) store(RampedGain{from, to}.at(i), &values[i]);
  return values;
}

struct SteadyGain {
  HWY_INLINE Floats at(uint32_t /*i*/) const { return all(gain); }

  float gain;
};

// It is loaded once, however many it is added to.
class HeldBlock {
 public:
  HWY_INLINE explicit HeldBlock(const Block& sound) {
    for (uint32_t i = 0; i < kBlockSize; i += kLanes) vectors_[i / kLanes] = load(&sound[i]);
  }

  template <class Gain>
  HWY_INLINE void add(Gain gain, Block& to) const {
    for (uint32_t i = 0; i < kBlockSize; i += kLanes)
      store(hn::MulAdd(vectors_[i / kLanes], gain.at(i), load(&to[i])), &to[i]);
  }

 private:
  Floats vectors_[kBlockSize / kLanes];
};

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
