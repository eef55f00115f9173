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

// The products that add up to each sample in turn. A place is counted in 2^-32 of a sample. With `kTaps` of 0
// their number is the table's. The last vector may run on into a row's padding.
template <uint32_t kTaps>
struct Products {
  const float* from;
  const float* weights;
  uint64_t taps, row_size, phases, place, step;

  HWY_INLINE Floats next() {
    const uint64_t count = kTaps > 0 ? kTaps : taps;
    const uint64_t phase = (place & UINT32_MAX) * phases;
    const float* sound = from + (place >> 32U);
    const float* row = weights + (phase >> 32U) * row_size;
    place += step;
    Floats early = load(sound) * load(row);
    Floats late = load(sound) * load(row + row_size);
    for (uint64_t tap = kLanes; tap < count; tap += kLanes) {
      early = hn::MulAdd(load(sound + tap), load(row + tap), early);
      late = hn::MulAdd(load(sound + tap), load(row + row_size + tap), late);
    }
    const Floats between = hn::ConvertTo(
        kFloats, hn::Set(hn::RebindToSigned<FloatTag>(), static_cast<int32_t>((phase & UINT32_MAX) >> 1U)));
    return hn::MulAdd(late - early, between * all(0x1p-31F), early);
  }
};

template <uint32_t kTaps>
void add_with(const Excerpt& excerpt, const float* from, const SincTable& table, Block& out) {
  constexpr double kWhole = 0x1p32;
  Products<kTaps> products{from,
                           table.weights.get(),
                           static_cast<uint64_t>(table.taps),
                           static_cast<uint64_t>(table.row_size),
                           static_cast<uint64_t>(table.phases),
                           static_cast<uint64_t>((excerpt.position - std::floor(excerpt.position)) * kWhole),
                           static_cast<uint64_t>(excerpt.step * kWhole)};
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
