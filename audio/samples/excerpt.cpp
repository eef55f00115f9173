#include "audio/samples/excerpt.h"

#include "audio/samples/sinc_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/samples/excerpt.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

HWY_INLINE Floats eased(Floats share) {
  const Floats x = clamp(share, 0, 1);
  return x * x * hn::NegMulAdd(all(2), x, all(3));
}

// The products that add up to each sample in turn. With `kTaps` of 0 their number is the table's. The last
// vector may run on into a row's padding.
template <uint32_t kTaps>
struct Products {
  // A place is counted in 2^-32 of a sample. All are worked out first, in a loop that the compiler widens.
  HWY_INLINE Products(const Excerpt& excerpt, const float* first, const SincTable& table)
      : from(first), weights(table.weights.get()), taps(table.taps), row_size(table.row_size) {
    constexpr double kWhole = 0x1p32;
    auto place = static_cast<uint64_t>((excerpt.position - std::floor(excerpt.position)) * kWhole);
    const auto step = static_cast<uint64_t>(excerpt.step * kWhole);
    const auto phases = static_cast<uint32_t>(table.phases);
    for (int i = 0; i < kBlockSize; ++i, place += step) {
      const uint32_t phase = (static_cast<uint32_t>(place) >> 8U) * phases;
      offsets[i] = static_cast<uint32_t>(place >> 32U);
      rows[i] = (phase >> 24U) * row_size;
      betweens[i] = static_cast<float>(static_cast<int32_t>(phase & 0xFFFFFFU)) * 0x1p-24F;
    }
  }

  HWY_INLINE Floats next() {
    const uint32_t count = kTaps > 0 ? kTaps : taps;
    const float* sound = from + offsets[at];
    const float* row = weights + rows[at];
    const float* next_row = row + (kTaps > 0 ? SincTable::padded(kTaps) : row_size);
    Floats early = load(sound) * load(row);
    Floats late = load(sound) * load(next_row);
    for (size_t tap = kLanes; tap < count; tap += kLanes) {
      const Floats heard = load(sound + tap);
      early = hn::MulAdd(heard, load(row + tap), early);
      late = hn::MulAdd(heard, load(next_row + tap), late);
    }
    return hn::MulAdd(late - early, all(betweens[at++]), early);
  }

  const float* from;
  const float* weights;
  uint32_t taps, row_size;
  std::array<uint32_t, kBlockSize> offsets, rows;
  Block betweens;
  size_t at = 0;
};

template <uint32_t kTaps>
void add_with(const Excerpt& excerpt, const float* from, const SincTable& table, Block& out) {
  Products<kTaps> products(excerpt, from, table);
  const Floats rise = all(1 / static_cast<float>(excerpt.attack));
  const Floats fall = all(1 / static_cast<float>(excerpt.release));
  for (int i = 0; i < kBlockSize; i += kLanes) {
    const Floats age = count_from(static_cast<float>(excerpt.age + i));
    const Floats gain =
        all(excerpt.gain) * eased(age * rise) * eased((all(static_cast<float>(excerpt.length)) - age) * fall);
    store(hn::MulAdd(sum_each(products), gain, load(&out[i])), &out[i]);
  }
}

// `from` is the first tap of the first sample. The shortest filters are the usual ones, and are unrolled.
void add_excerpt(const Excerpt& excerpt, const float* from, const SincTable& table, Block& out) {
  switch (table.taps) {
    case 32: add_with<32>(excerpt, from, table, out); break;
    case 40: add_with<40>(excerpt, from, table, out); break;
    case 48: add_with<48>(excerpt, from, table, out); break;
    case 56: add_with<56>(excerpt, from, table, out); break;
    case 64: add_with<64>(excerpt, from, table, out); break;
    default: add_with<0>(excerpt, from, table, out);
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(add_excerpt);

void Excerpt::render(const Recording& recording, Block& out) {
  step = std::min(step, kFastestStep);
  const SincTable& table = SincTable::for_step(step);
  const int64_t first = static_cast<int64_t>(std::floor(position)) + 1 - table.taps / 2;
  const int64_t last = first + table.row_size + static_cast<int64_t>(step * kBlockSize) + 1;
  if (gain != 0 && first >= recording.held().first && last <= recording.held().last)
    HWY_DYNAMIC_DISPATCH(add_excerpt)(*this, recording.at(first), table, out);
  skip();
}

void Excerpt::skip() {
  step = std::min(step, kFastestStep);
  position += step * kBlockSize;
  age += kBlockSize;
}

int64_t reach_of(double step) {
  const SincTable& table = SincTable::for_step(step);
  return table.row_size - table.taps / 2 + static_cast<int64_t>(step * kBlockSize) + 2;
}

void prepare_excerpts() { SincTable::for_step(1); }

}  // namespace flocksong
#endif
