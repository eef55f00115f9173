#include "audio/grains/resonator.h"

#include <bit>
#include <complex>
#include <numbers>

#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/grains/resonator.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

constexpr uint32_t kStride = Resonator::kStride;
constexpr uint32_t kStrides = kBlockSize / kStride;

struct Phasor {
  Floats re, im;

  HWY_INLINE Phasor operator*(const Phasor& by) const {
    return {hn::NegMulAdd(im, by.im, re * by.re), hn::MulAdd(im, by.re, re * by.im)};
  }
};

HWY_INLINE Phasor fetch(const Resonator::Phasors& from, uint32_t lane) {
  return {load(&from.re[lane]), load(&from.im[lane])};
}

HWY_INLINE void put(const Phasor& phasor, Resonator::Phasors& to, uint32_t lane) {
  store(phasor.re, &to.re[lane]);
  store(phasor.im, &to.im[lane]);
}

HWY_INLINE void add(Floats sound, float gain, float* to) {
  store(hn::MulAdd(sound, all(gain), load(to)), to);
}

HWY_INLINE void ring(Resonator& r, uint32_t lane, std::span<Block> speakers, Block& send) {
  const Blow& blow = r.blow;
  Phasor modes[kModes];
  for (int m = 0; m < kModes; ++m) modes[m] = fetch(r.modes[m], lane);
  Phasor bending_turn{all(r.turn_re[0]), all(r.turn_im[0])};
  if (blow.bend != 0) bending_turn = fetch(r.bending_turn, lane);
  const bool young = static_cast<float>(r.age) < std::max(blow.attack_samples, blow.noise_samples);

  Floats sounds[kStrides];
  for (uint32_t stride = 0; stride < kStrides; ++stride) {
    const uint32_t at = stride * kStride + lane;
    Floats sound = (modes[0].im + modes[1].im) + (modes[2].im + modes[3].im);
    modes[0] = modes[0] * bending_turn;
    if (blow.bend != 0) bending_turn = bending_turn * Phasor{all(r.bend_re), all(r.bend_im)};
    for (int m = 1; m < kModes; ++m) modes[m] = modes[m] * Phasor{all(r.turn_re[m]), all(r.turn_im[m])};
    if (young) {
      const Floats age = count_from(static_cast<float>(r.age + static_cast<int>(at)));
      const Floats burst = clamp(all(1) - age * all(1 / blow.noise_samples), 0, 1);
      const Floats noise = load(&kStrikeNoise[(blow.noise_start + r.age) % kStrikeNoiseLength + at]);
      const Floats rise = clamp(age * all(1 / blow.attack_samples), 0, 1);
      sound =
          hn::MulAdd(noise * all(blow.noise), burst * burst, sound) * rise * rise * (all(3) - rise - rise);
    }
    sounds[stride] = sound;
  }
  const auto add_to = [&](Block& to, float gain) HWY_ATTR {
    for (uint32_t stride = 0; stride < kStrides; ++stride)
      add(sounds[stride], gain, &to[stride * kStride + lane]);
  };
  for (uint32_t left = r.speakers_reached; left != 0; left &= left - 1) {
    const int speaker = std::countr_zero(left);
    add_to(speakers[speaker], blow.placement[speaker]);
  }
  add_to(send, blow.send);
  for (int m = 0; m < kModes; ++m) put(modes[m], r.modes[m], lane);
  if (blow.bend != 0) put(bending_turn, r.bending_turn, lane);
}

void render_resonators(std::span<Resonator> resonators, std::span<Block> speakers, Block& send) {
  for (Resonator& resonator : resonators) {
    for (uint32_t lane = 0; lane < kStride; lane += kLanes) ring(resonator, lane, speakers, send);
    resonator.age += kBlockSize;
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {
namespace {

using Complex = std::complex<double>;
constexpr double kTurn = 2 * std::numbers::pi;

// Without the standard operator's slow care for infinities.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// Fills the phasors with first, first * step, and so on, while the step itself turns by `bend`.
void fill(Resonator::Phasors& phasors, Complex first, Complex step, Complex bend) {
  for (int i = 0; i < Resonator::kStride; ++i) {
    phasors.re[i] = static_cast<float>(first.real());
    phasors.im[i] = static_cast<float>(first.imag());
    first = times(first, step);
    if (bend != 1.0) step = times(step, bend);
  }
}

}  // namespace

// White noise less its lows and its very top: a tick, not a thump or a hiss.
const std::array<float, kStrikeNoiseLength + kBlockSize> kStrikeNoise = [] {
  std::array<float, kStrikeNoiseLength + kBlockSize> noise{};
  Random random(1);
  float bright = 0;
  float dull = 0;
  for (float& sample : noise) {
    bright += 0.4F * (random.gaussian() - bright);
    dull += 0.12F * (bright - dull);
    sample = 2 * (bright - dull);
  }
  return noise;
}();

// At age n a mode is amplitude * exp(-decay n) * sin(2 pi (turns n + bend n² / 2)).
void Resonator::strike(const Blow& new_blow, int onset) {
  blow = new_blow;
  age = -onset;
  speakers_reached = 0;
  for (size_t speaker = 0; speaker < kMostSpeakers; ++speaker)
    speakers_reached |= (blow.placement[speaker] != 0 ? 1U : 0U) << speaker;
  for (int m = 0; m < kModes; ++m) {
    const Mode& mode = blow.modes[m];
    const Complex rate{-mode.decay_per_sample, kTurn * mode.turns_per_sample};
    const Complex bend{0, m == 0 ? kTurn * blow.bend : 0};
    const auto change = [&](double from, double to) {
      return std::exp(rate * (to - from) + bend * (to * to - from * from) / 2.0);
    };
    const Complex turn = change(age, age + kStride);
    turn_re[m] = static_cast<float>(turn.real());
    turn_im[m] = static_cast<float>(turn.imag());
    fill(modes[m], double{mode.amplitude} * change(0, age), change(age, age + 1),
         bend == 0.0 ? 1 : std::exp(bend));
    if (bend == 0.0) continue;
    fill(bending_turn, turn, std::exp(bend * double{kStride}), 1);
    const Complex turn_of_turn = std::exp(bend * double{kStride * kStride});
    bend_re = static_cast<float>(turn_of_turn.real());
    bend_im = static_cast<float>(turn_of_turn.imag());
  }
}

HWY_EXPORT(render_resonators);

void render(std::span<Resonator> resonators, std::span<Block> speakers, Block& send) {
  HWY_DYNAMIC_DISPATCH(render_resonators)(resonators, speakers, send);
}

}  // namespace flocksong
#endif
