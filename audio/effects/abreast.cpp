#include "audio/effects/abreast.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/effects/abreast.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

// Each of these takes a row's number, and gives where that row begins.
template <int kRows, int kColumns, class From, class To>
HWY_INLINE void transpose(From from, To to) {
  constexpr hn::CappedTag<float, 4> kTile;
  constexpr int kSide = hn::MaxLanes(kTile);
  for (int row = 0; row < kRows; row += kSide) {
    for (int column = 0; column < kColumns; column += kSide) {
      const auto in = [&](int k) HWY_ATTR { return hn::Load(kTile, from(row + k) + column); };
      const auto out = [&](int k, auto values) HWY_ATTR { hn::Store(values, kTile, to(column + k) + row); };
#if HWY_TARGET == HWY_SCALAR
      out(0, in(0));
#else
      const auto low_even = hn::InterleaveLower(kTile, in(0), in(2));
      const auto low_odd = hn::InterleaveLower(kTile, in(1), in(3));
      const auto high_even = hn::InterleaveUpper(kTile, in(0), in(2));
      const auto high_odd = hn::InterleaveUpper(kTile, in(1), in(3));
      out(0, hn::InterleaveLower(kTile, low_even, low_odd));
      out(1, hn::InterleaveUpper(kTile, low_even, low_odd));
      out(2, hn::InterleaveLower(kTile, high_even, high_odd));
      out(3, hn::InterleaveUpper(kTile, high_even, high_odd));
#endif
    }
  }
}

void to_frames(std::span<const Block* const, kAbreast> channels, Frames& frames) {
  transpose<kAbreast, kBlockSize>([&](int k) { return channels[k]->data(); },
                                  [&](int i) { return frames[i].data(); });
}

void to_channels(const Frames& frames, std::span<Block* const, kAbreast> channels) {
  transpose<kBlockSize, kAbreast>([&](int i) { return frames[i].data(); },
                                  [&](int k) { return channels[k]->data(); });
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(to_frames);
HWY_EXPORT(to_channels);

void interleave(std::span<const Block* const, kAbreast> channels, Frames& frames) {
  HWY_DYNAMIC_DISPATCH(to_frames)(channels, frames);
}

void separate(const Frames& frames, std::span<Block* const, kAbreast> channels) {
  HWY_DYNAMIC_DISPATCH(to_channels)(frames, channels);
}

}  // namespace flocksong
#endif
