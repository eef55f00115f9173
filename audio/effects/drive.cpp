#include "audio/effects/drive.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/effects/drive.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

// An elliptic half-band filter: flat to 0.46 of the lower rate, and 99 dB down from 0.54.
constexpr std::array<float, Drive::kAllPasses> kHalfBand{0.04063346F, 0.15050513F, 0.30075706F, 0.4607745F,
                                                         0.60952431F, 0.73850384F, 0.84922381F, 0.94974278F};

// One sample of the lower rate through each chain.
HWY_INLINE void pass(std::span<Frame, Drive::kAllPasses + 2> memory, uint32_t first, Floats& even,
                     Floats& odd) {
  const auto stage = [&](size_t index, Floats in) HWY_ATTR {
    const Floats last_in = load(&memory[index][first]);
    store(in, &memory[index][first]);
    return hn::MulAdd(in - load(&memory[index + 2][first]), all(kHalfBand[index]), last_in);
  };
  for (size_t index = 0; index < Drive::kAllPasses; index += 2) {
    even = stage(index, even);
    odd = stage(index + 1, odd);
  }
  store(even, &memory[Drive::kAllPasses][first]);
  store(odd, &memory[Drive::kAllPasses + 1][first]);
}

void saturate(const Drive::Curve& from, const Drive::Curve& to, bool linked, Drive::Memory& memory,
              Frames& frames) {
  // The first channel's last sample, and then each at the doubled rate.
  std::array<float, 2 * kBlockSize + 1> leader;
  for (uint32_t first = 0; first < kAbreast; first += kLanes) {
    Floats progress = all(0);
    Floats last = load(&memory.last[first]);
    float* led_by = leader.data();
    const auto integral = [&](Floats x) HWY_ATTR {
      if (linked && first == 0) *led_by = hn::GetLane(x);
      if (linked) x = all(*led_by++);
      return hn::Sqrt(hn::MulAdd(x, x, all(1)));
    };
    Floats last_integral = integral(last * all(from.gain));
    for (Frame& frame : frames) {
      progress = progress + all(1.0F / kBlockSize);
      const auto swept = [&](float Drive::Curve::* field) HWY_ATTR {
        return hn::MulAdd(progress, all(to.*field - from.*field), all(from.*field));
      };
      const Floats gain = swept(&Drive::Curve::gain);
      // The integral's rise over the input's, in a form that needs no care when the input stands still.
      const auto mean_of_curve = [&](Floats x) HWY_ATTR {
        const Floats now = integral(x * gain);
        const Floats mean = (x + last) / (now + last_integral);
        last = x;
        last_integral = now;
        return mean;
      };
      const Floats in = load(&frame[first]);
      Floats earlier = in;
      Floats later = in;
      pass(memory.up, first, earlier, later);
      earlier = mean_of_curve(earlier);
      later = mean_of_curve(later);
      pass(memory.down, first, later, earlier);
      const Floats out = (earlier + later) * all(0.5F) * swept(&Drive::Curve::make_up);
      store(hn::MulAdd(out - in, swept(&Drive::Curve::heard), in), &frame[first]);
    }
    store(last, &memory.last[first]);
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(saturate);

void Drive::render(float amount, float elapsed_s, Frames& frames, bool linked) {
  constexpr float kMostGain = 20;  // Any more, and a loud, high tone would alias above -60 dB.
  // What is fainter than this grows louder, and what is louder is held down.
  constexpr float kKeptLevel = 0.13F;
  constexpr float kFadeS = 0.03F;
  constexpr float kLingerS = 3;  // A link may leave 0 again at any moment.
  if (!is_needed(amount)) return;
  if (curve_.heard == 0) memory_ = {};
  unused_s_ = amount > 0 ? 0 : unused_s_ + elapsed_s;
  const float gain = kMostGain * amount * amount;
  const Curve wanted{
      gain, std::hypot(1.0F, gain * kKeptLevel),
      std::clamp(curve_.heard + (unused_s_ < kLingerS ? elapsed_s : -elapsed_s) / kFadeS, 0.0F, 1.0F)};
  HWY_DYNAMIC_DISPATCH(saturate)(std::exchange(curve_, wanted), wanted, linked, memory_, frames);
}

}  // namespace flocksong
#endif
