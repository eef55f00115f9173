#include "audio/drones/partials.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/drones/partials.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

constexpr hn::RebindToSigned<FloatTag> kSigned;

// The sine of a phase, to about -104 dB.
HWY_INLINE Floats sine(Indices phase) {
  const Floats x = hn::ConvertTo(kFloats, hn::BitCast(kSigned, phase)) * all(0x1p-31F);
  const Floats xx = x * x;
  Floats sum = hn::MulAdd(xx, all(0.064026142F), all(-0.58185935F));
  sum = hn::MulAdd(xx, sum, all(2.5427129F));
  sum = hn::MulAdd(xx, sum, all(-5.1664018F));
  return hn::MulAdd(xx, sum, all(3.1415279F)) * x;
}

// Here the lanes are partials.
HWY_INLINE void update(Partials& p, const PartialsStep& step, PerPartial<uint32_t>& increment) {
  for (uint32_t k = 0; k < kPartials; k += kLanes) {
    const Floats turns = hn::Min(load(&p.ratio[k]) * all(step.turns_per_sample), all(0.49F));
    hn::StoreU(hn::BitCast(kIndices, hn::ConvertTo(kSigned, turns * all(0x1p32F))), kIndices, &increment[k]);

    const Indices bits = next_noise(hn::LoadU(kIndices, &p.noise_state[k]));
    hn::StoreU(bits, kIndices, &p.noise_state[k]);
    const Floats white = hn::ConvertTo(kFloats, hn::BitCast(kSigned, bits)) * all(0x1p-31F);
    const Floats noise = load(&p.noise[k]) + (white - load(&p.noise[k])) * all(step.noise_follow);
    store(noise, &p.noise[k]);

    Floats level = load(&p.level[k]) + (load(&p.target[k]) - load(&p.level[k])) * all(step.follow);
    level = hn::IfThenZeroElse(level < all(1e-7F), level);
    store(level, &p.level[k]);
    const Floats audible = clamp((all(kHighestTurnsPerSample) - turns) * all(20), 0, 1);
    store(level * audible * (all(1) + noise * load(&p.breath[k])), &p.amplitude[k]);
  }
}

// Here the lanes are time, so nothing is summed across them.
void render_partials(Partials& p, const PartialsStep& step, std::span<Block> groups) {
  constexpr uint32_t kVectors = std::min<uint32_t>(4, kBlockSize / kLanes);
  const PerPartial<float> before = p.amplitude;
  PerPartial<uint32_t> increment;
  update(p, step, increment);

  for (int group = 0; group < std::ssize(groups); ++group) {
    std::array<int, kPartials> members;
    size_t count = 0;
    for (int k = 0; k < kPartials; ++k) {
      members[count] = k;
      count += (groups.size() == kSides ? side_of(k) : group_of(k)) == group &&
                       (before[k] != 0 || p.amplitude[k] != 0)
                   ? 1
                   : 0;
    }
    for (uint32_t start = 0; start < kBlockSize; start += kVectors * kLanes) {
      Floats sums[kVectors];
      for (Floats& sum : sums) sum = all(0);
      const Indices samples = hn::Iota(kIndices, 0) + hn::Set(kIndices, start);
      const Floats progress = count_from(static_cast<float>(start + 1)) * all(1.0F / kBlockSize);
      for (const int k : std::span(members).first(count)) {
        const float rise = p.amplitude[k] - before[k];
        Indices phase = hn::Set(kIndices, p.phase[k]) + samples * hn::Set(kIndices, increment[k]);
        Floats gain = hn::MulAdd(progress, all(rise), all(before[k]));
        for (Floats& sum : sums) {
          sum = hn::MulAdd(sine(phase), gain, sum);
          phase = phase + hn::Set(kIndices, increment[k] * kLanes);
          gain = gain + all(rise * kLanes / kBlockSize);
        }
      }
      for (uint32_t v = 0; v < kVectors; ++v) store(sums[v], &groups[group][start + v * kLanes]);
    }
  }
  for (int k = 0; k < kPartials; ++k) p.phase[k] += increment[k] * kBlockSize;
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(render_partials);

void render(Partials& partials, const PartialsStep& step, std::span<Block> groups) {
  HWY_DYNAMIC_DISPATCH(render_partials)(partials, step, groups);
}

}  // namespace flocksong
#endif
