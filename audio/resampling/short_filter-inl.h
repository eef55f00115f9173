// The short filter in SIMD lanes. Highway includes this once for each instruction set.
#if defined(FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#undef FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#else
#define FLOCKSONG_AUDIO_RESAMPLING_SHORT_FILTER_INL_H
#endif

#include <bit>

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
// itself: each four are given a window of eight samples, and pick their bytes from that.
//
// So a pair must begin less than 7 into its window. The vector's fraction adds less than 1, and the way to
// the fourth lane 3 paces. A window begins on a word of two samples, which adds what is left of 4, 8 or 12
// paces over an even number. Those last two are never more than 6 together, up to the fastest step.
class ShortFilter {
 public:
  HWY_INLINE explicit ShortFilter(const short_filter::Reading& reading)
      : reading_(reading),
        first_word_(hn::ShiftRight<kWordBits>((lane() - lane_in_window()) * word(reading.pace))),
        ahead_(lane() * word(reading.pace) - hn::ShiftLeft<kWordBits>(first_word_)),
        fraction_(word(reading.start)) {}

  HWY_INLINE Floats next() {
    using short_filter::kOneSample;
    using short_filter::kTerms;
    const int16_t* taps = reading_.sound + reading_.start / kOneSample;
    const Indices place = fraction_ + ahead_;
    reading_.start += reading_.pace * kLanes;
    fraction_ = hn::And(fraction_ + word(reading_.pace * kLanes), word(kOneSample - 1));

    const auto from_place = [&](uint32_t order) HWY_ATTR {
      return hn::TableLookupBytes(place, lane_in_window() * word(bytes(4, 4, 4, 4)) + word(order));
    };
    // The whole part in each byte, and the fraction in each half, from -1 to 1.
    const Indices whole = from_place(bytes(3, 3, 3, 3));
    const Pairs between =
        hn::Xor(hn::BitCast(kPairs, from_place(bytes(1, 2, 1, 2))), pair(INT16_MIN, INT16_MIN));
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
    add(0, bytes(0, 1, 2, 3), outer.even + outer.odd);
    add(2, bytes(0, 1, 2, 3), inner.even + inner.odd);
    add(4, bytes(2, 3, 0, 1), outer.even - outer.odd);  // The last tap first, as a mirror has them.
    return hn::ConvertTo(kFloats, hn::RearrangeToOddPlusEven(sum, rest));
  }

 private:
  static constexpr hn::Repartition<int16_t, FloatTag> kPairs{};
  static constexpr hn::RebindToSigned<FloatTag> kSums{};
  using Pairs = hn::Vec<hn::Repartition<int16_t, FloatTag> >;

  static constexpr int kWordBits = std::countr_zero(2 * short_filter::kOneSample);

  static constexpr uint32_t bytes(uint32_t first, uint32_t second, uint32_t third, uint32_t fourth) {
    return first | second << 8U | third << 16U | fourth << 24U;
  }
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
