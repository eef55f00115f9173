// The short filter in SIMD lanes. Highway includes this once for each instruction set.
#if defined(FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#undef FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#else
#define FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#endif

#include "audio/resampling/short_filter.h"
#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

class ShortFilter {
 public:
  explicit ShortFilter(const short_filter::Reading& reading) : reading_(reading) {}

  Floats next() {
    using short_filter::kOneSample;
    using short_filter::kTaps;
    const int16_t* taps = reading_.sound + reading_.start / kOneSample;
    const float between = static_cast<float>(reading_.start % kOneSample) * 2 / kOneSample - 1;
    reading_.start += reading_.pace;
    float sum = 0;
    for (int tap = 0; tap < kTaps; ++tap) {
      const bool mirrored = tap >= kTaps / 2;
      const auto& terms = short_filter::kTerms[mirrored ? kTaps - 1 - tap : tap];
      float weight = 0;
      for (size_t power = std::size(terms); power-- > 0;)
        weight = weight * (mirrored ? -between : between) + static_cast<float>(terms[power]);
      sum += weight * static_cast<float>(taps[tap]);
    }
    return all(sum);
  }

 private:
  short_filter::Reading reading_;
};

#else

// A lane is one sample of the block, and works on two neighbouring taps at once. No lane reads memory for
// itself: each four are given a window of eight samples, and pick their bytes from that. A window begins on a
// whole word, and up to the fastest step it still holds all that its lanes need.
class ShortFilter {
 public:
  HWY_INLINE explicit ShortFilter(const short_filter::Reading& reading)
      : reading_(reading),
        first_word_(hn::ShiftRight<25>((lane() - lane_in_window()) * word(reading.pace))),
        ahead_(lane() * word(reading.pace) - hn::ShiftLeft<25>(first_word_)),
        fraction_(word(reading.start)) {}

  HWY_INLINE Floats next() {
    using short_filter::kOneSample;
    using short_filter::kTerms;
    const int16_t* taps = reading_.sound + reading_.start / kOneSample;
    const Indices place = fraction_ + ahead_;
    reading_.start += reading_.pace * kLanes;
    fraction_ = hn::And(fraction_ + word(reading_.pace * kLanes), word(kOneSample - 1));

    const auto own_bytes = [&](uint32_t order) HWY_ATTR {
      return hn::TableLookupBytes(place, lane_in_window() * word(0x04040404) + word(order));
    };
    const Indices whole = own_bytes(0x03030303);
    const Pairs between = hn::BitCast(kPairs, hn::Xor(own_bytes(0x02010201), word(0x80008000)));
    // The square of -1 would overflow.
    const Pairs square = hn::MulFixedPoint15(between, hn::Max(between, pair(-INT16_MAX, -INT16_MAX)));
    const Weights outer(kTerms[0], kTerms[1], 1, between, square);
    const Weights inner(kTerms[2], kTerms[2], -1, between, square);

    auto sum = hn::Zero(kSums);
    auto rest = hn::Zero(kSums);
    const auto add = [&](int tap, uint32_t order, Pairs weights) HWY_ATTR {
      const Indices windows =
          hn::TableLookupLanes(hn::BitCast(kIndices, hn::LoadU(kPairs, taps + tap)),
                               hn::IndicesFromVec(kIndices, first_word_ + lane_in_window()));
      const Pairs picked = hn::BitCast(kPairs, hn::TableLookupBytes(windows, whole + whole + word(order)));
      sum = hn::ReorderWidenMulAccumulate(kSums, picked, weights, sum, rest);
    };
    add(0, 0x03020100, outer.even + outer.odd);
    add(2, 0x03020100, inner.even + inner.odd);
    add(4, 0x01000302, outer.even - outer.odd);
    return hn::ConvertTo(kFloats, hn::RearrangeToOddPlusEven(sum, rest));
  }

 private:
  static constexpr hn::Repartition<int16_t, FloatTag> kPairs{};
  static constexpr hn::RebindToSigned<FloatTag> kSums{};
  using Pairs = hn::Vec<hn::Repartition<int16_t, FloatTag> >;

  static HWY_INLINE Indices word(uint32_t value) { return hn::Set(kIndices, value); }
  static HWY_INLINE Indices lane() { return hn::Iota(kIndices, 0); }
  static HWY_INLINE Indices lane_in_window() { return hn::And(lane(), word(3)); }
  static HWY_INLINE Pairs pair(int first, int second) {
    return hn::BitCast(kPairs, word(static_cast<uint16_t>(first) | static_cast<uint32_t>(second) << 16U));
  }

  // Two taps' weights are the sum of these parts, and their mirror images' the difference.
  struct Weights {
    // With a sign of -1 the second tap is its row's mirror image.
    HWY_INLINE Weights(const int16_t* first, const int16_t* second, int sign, Pairs between, Pairs square) {
      const auto term = [&](int power) HWY_ATTR {
        return pair(first[power], (power % 2 == 0 ? 1 : sign) * second[power]);
      };
      even = term(0) + hn::MulFixedPoint15(square, term(2) + hn::MulFixedPoint15(square, term(4)));
      odd = hn::MulFixedPoint15(between, term(1) + hn::MulFixedPoint15(square, term(3)));
    }

    Pairs even, odd;
  };

  short_filter::Reading reading_;
  Indices first_word_;  // Of its window, from the vector's first sample.
  Indices ahead_;       // Of the vector's first lane, less the way to its window.
  Indices fraction_;    // Of the vector's first lane.
};

#endif

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
