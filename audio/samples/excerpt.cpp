#include "audio/samples/excerpt.h"

#include "audio/samples/sinc_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/samples/excerpt.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<FloatTag> kWholes;
constexpr hn::CappedTag<int16_t, 2 * kLanes> kShorts;

// A small product, to the nearest whole number. Beside 2^23 a float has no bits for a fraction.
HWY_INLINE auto rounded(Floats value, Floats scale) {
  const Floats large = all(0x1.8p23F);
  return hn::BitCast(kWholes, hn::MulAdd(value, scale, large)) - hn::BitCast(kWholes, large);
}

// The sound that one block reads, in 16 bits. Its own peak fills them, so a quiet passage loses nothing.
struct Passage {
  HWY_INLINE Passage(const float* from, size_t length) {
    // Sizes order as their bits do, and whole numbers compare sooner.
    auto peak = hn::BitCast(kWholes, all(1e-20F));
    for (size_t i = 0; i < length; i += kLanes)
      peak = hn::Max(peak, hn::BitCast(kWholes, hn::Abs(load(from + i))));
    const Floats scale = all(INT16_MAX) / hn::MaxOfLanes(kFloats, hn::BitCast(kFloats, peak));
    constexpr hn::Rebind<int16_t, FloatTag> kNarrowed;
    for (size_t i = 0; i < length; i += kLanes)
      hn::StoreU(hn::DemoteTo(kNarrowed, rounded(load(from + i), scale)), kNarrowed, &samples[i]);
    unit = hn::GetLane(scale);
  }

  float unit;  // What 1 is stored as.
  alignas(64) std::array<int16_t, Recording::kMargin> samples;
};

// Where each sample of a block lies: in the passage, among the table's rows, and between two rows.
struct Places {
  HWY_INLINE Places(const Excerpt& excerpt, const SincTable& table) {
    const double first = excerpt.position - std::floor(excerpt.position);
    // Fractions are counted in 2^-32, and so wrap exactly. A float is then good enough for the whole part.
    const auto pace = static_cast<uint32_t>(static_cast<int64_t>(excerpt.step * 0x1p32));
    Indices fraction = hn::Set(kIndices, static_cast<uint32_t>(static_cast<int64_t>(first * 0x1p32))) +
                       hn::Iota(kIndices, 0) * hn::Set(kIndices, pace);
    for (uint32_t i = 0; i < kBlockSize;
         i += kLanes, fraction = fraction + hn::Set(kIndices, pace * kLanes)) {
      const Indices share = hn::ShiftRight<8>(fraction);
      const Floats place = hn::MulAdd(count_from(static_cast<float>(i)),
                                      all(static_cast<float>(excerpt.step)), all(static_cast<float>(first)));
      const Floats whole =
          hn::NegMulAdd(hn::ConvertTo(kFloats, hn::BitCast(kWholes, share)), all(0x1p-24F), place);
      hn::StoreU(hn::BitCast(kIndices, rounded(whole, all(1))), kIndices, &offsets[i]);
      const Indices phase = share * hn::Set(kIndices, table.phases);
      hn::StoreU(hn::ShiftRight<24>(phase) * hn::Set(kIndices, 2 * table.row_size), kIndices, &rows[i]);
      const Indices between = hn::ShiftRight<17>(hn::ShiftLeft<8>(phase));
      hn::StoreU(hn::Or(between, hn::ShiftLeft<16>(between)), kIndices, &betweens[i]);
    }
  }

  std::array<uint32_t, kBlockSize> offsets, rows;
  std::array<uint32_t, kBlockSize> betweens;  // In 2^-15, twice over, since a word is quicker to spread.
};

// The products that add up to each sample in turn. With `kTaps` of 0 their number is the table's. The last
// vector may run on into a row's padding.
template <uint32_t kTaps>
struct Products {
  HWY_INLINE auto next() {
    const int16_t* sound = passage + places.offsets[at];
    const int16_t* row = weights + places.rows[at];
    const int16_t* rise = row + (kTaps > 0 ? SincTable::padded(kTaps) : row_size);
    const auto between = hn::BitCast(kShorts, hn::Set(kIndices, places.betweens[at++]));
    auto sum = hn::Zero(kWholes);
    auto rest = hn::Zero(kWholes);
    for (size_t tap = 0; tap < (kTaps > 0 ? kTaps : taps); tap += hn::MaxLanes(kShorts)) {
      const auto weight =
          hn::Load(kShorts, row + tap) + hn::MulFixedPoint15(between, hn::Load(kShorts, rise + tap));
      sum = hn::ReorderWidenMulAccumulate(kWholes, hn::LoadU(kShorts, sound + tap), weight, sum, rest);
    }
    return hn::RearrangeToOddPlusEven(sum, rest);
  }

  const int16_t* passage;
  const Places& places;
  const int16_t* weights;
  size_t taps, row_size;
  size_t at = 0;
};

HWY_INLINE Floats eased(Floats share) {
  const Floats x = clamp(share, 0, 1);
  return x * x * hn::NegMulAdd(all(2), x, all(3));
}

template <uint32_t kTaps>
void add_with(const Excerpt& excerpt, const Passage& passage, const SincTable& table, Block& out) {
  const Places places(excerpt, table);
  Products<kTaps> products{passage.samples.data(), places, table.weights.get(),
                           static_cast<size_t>(table.taps), static_cast<size_t>(table.row_size)};
  const Floats level = all(excerpt.gain / passage.unit / table.unit);
  const Floats rise = all(1 / static_cast<float>(excerpt.attack));
  const Floats fall = all(1 / static_cast<float>(excerpt.release));
  const Floats length = all(static_cast<float>(excerpt.length));
  Floats age = count_from(static_cast<float>(excerpt.age));
  for (int i = 0; i < kBlockSize; i += kLanes, age = age + all(kLanes)) {
    const Floats gain = level * eased(age * rise) * eased((length - age) * fall);
    store(hn::MulAdd(hn::ConvertTo(kFloats, sum_each(products)), gain, load(&out[i])), &out[i]);
  }
}

// `sound` begins at the first tap of the first sample. The shortest filters are the usual ones, and are
// unrolled.
void add_excerpt(const Excerpt& excerpt, std::span<const float> sound, const SincTable& table, Block& out) {
  const Passage passage(sound.data(), sound.size());
  if (table.taps <= 32) {
    add_with<32>(excerpt, passage, table, out);
  } else if (table.taps <= 48) {
    add_with<48>(excerpt, passage, table, out);
  } else if (table.taps <= 64) {
    add_with<64>(excerpt, passage, table, out);
  } else {
    add_with<0>(excerpt, passage, table, out);
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {
namespace {

// How much one block reads, in whole vectors.
int passage_length(const SincTable& table, double step) {
  return table.row_size + SincTable::padded(static_cast<int>(step * (kBlockSize - 1)) + 1);
}

}  // namespace

HWY_EXPORT(add_excerpt);

void Excerpt::render(const Recording& recording, Block& out) {
  step = std::min(step, kFastestStep);
  const SincTable& table = SincTable::for_step(step);
  const int64_t first = static_cast<int64_t>(std::floor(position)) + 1 - table.taps / 2;
  const int count = passage_length(table, step);
  if (gain != 0 && first >= recording.held().first && first + count <= recording.held().last)
    HWY_DYNAMIC_DISPATCH(add_excerpt)(*this, std::span(recording.at(first), count), table, out);
  skip();
}

void Excerpt::skip() {
  step = std::min(step, kFastestStep);
  position += step * kBlockSize;
  age += kBlockSize;
}

int64_t reach_of(double step) {
  const SincTable& table = SincTable::for_step(step);
  return passage_length(table, std::min(step, kFastestStep)) - table.taps / 2 + 1;
}

void prepare_excerpts() { SincTable::for_step(1); }

}  // namespace flocksong
#endif
