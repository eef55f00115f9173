#include "audio/effects/reverb_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/effects/reverb_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

void read_between(const float* from, float first, float last, float gain, Block& to) {
  const Floats slope = all((last - first) / kBlockSize);
  for (uint32_t i = 0; i < kBlockSize; i += kLanes) {
    const Floats past_middle = hn::MulAdd(count_from(static_cast<float>(i + 1)), slope, all(first - 1));
    const Floats middle = load(from + i + 1);
    const Floats neighbour = hn::IfThenElse(past_middle < all(0), load(from + i), load(from + i + 2));
    store(hn::MulAdd(neighbour - middle, hn::Abs(past_middle), middle) * all(gain), &to[i]);
  }
}

void mix_lines(std::span<Block, 16> lines) {
  for (uint32_t i = 0; i < kBlockSize; i += kLanes) {
    Floats v[16];
    for (size_t line = 0; line < 16; ++line) v[line] = load(&lines[line][i]);
#pragma GCC unroll 4
    for (size_t apart = 1; apart < 16; apart *= 2) {
#pragma GCC unroll 16
      for (size_t line = 0; line < 16; ++line) {
        if ((line & apart) != 0) continue;
        const Floats other = v[line + apart];
        v[line + apart] = v[line] - other;
        v[line] = v[line] + other;
      }
    }
    for (size_t line = 0; line < 16; ++line) store(v[line] * all(0.25F), &lines[line][i]);
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(read_between);
HWY_EXPORT(mix_lines);

void read_sliding(const float* from, float first, float last, float gain, Block& to) {
  HWY_DYNAMIC_DISPATCH(read_between)(from, first, last, gain, to);
}

void hadamard(std::span<Block, 16> lines) { HWY_DYNAMIC_DISPATCH(mix_lines)(lines); }

}  // namespace flocksong
#endif
