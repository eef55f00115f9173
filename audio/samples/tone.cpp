#include "audio/samples/tone.h"

#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/samples/tone.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

// One vector of bands, a sample at a time.
struct BandsHeard {
  const float* sound;
  const Tone& tone;
  size_t first;
  Floats band, low, gain, gain_step;

  HWY_INLINE Floats sum_of(const Tone::Sum& sum, Floats input) const {
    return hn::MulAdd(load(&sum.of_low[first]), low,
                      hn::MulAdd(load(&sum.of_band[first]), band, load(&sum.of_input[first]) * input));
  }
  HWY_INLINE Floats next() {
    const Floats input = all(*sound++);
    const Floats out = sum_of(tone.out, input);
    const Floats next_band = sum_of(tone.band, input);
    low = sum_of(tone.low, input);
    band = next_band;
    gain = gain + gain_step;
    return out * gain;
  }
};

void add_bands(ToneFilter& filter, const Block& sound, const Tone& tone, Block& out) {
  for (size_t k = 0; k < Tone::kBands; k += kLanes) {
    const Floats gain = load(&filter.gain[k]);
    BandsHeard bands{sound.data(),
                     tone,
                     k,
                     load(&filter.band[k]),
                     load(&filter.low[k]),
                     gain,
                     (load(&tone.gain[k]) - gain) * all(1.0F / kBlockSize)};
    for (int i = 0; i < kBlockSize; i += kLanes) store(sum_each(bands) + load(&out[i]), &out[i]);
    store(bands.band, &filter.band[k]);
    store(bands.low, &filter.low[k]);
  }
  filter.gain = tone.gain;
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {
namespace {

// With a damping of 2, the low and the band together are a low-pass of one pole.
constexpr float kOnePole = 2;

void tune(Tone& tone, Tone::Band k, float turns, float damping) {
  const float g = std::tan(std::numbers::pi_v<float> * std::min(turns, 0.45F));
  const float a = 1 / (1 + g * (g + damping));
  const auto set = [&](Tone::Sum& sum, Vec3 weights) {
    sum.of_input[k] = weights.x;
    sum.of_band[k] = weights.y;
    sum.of_low[k] = weights.z;
  };
  const Vec3 band{g * a, a, -g * a};
  const Vec3 low = g * band + Vec3{0, 0, 1};
  set(tone.band, 2.0F * band - Vec3{0, 1, 0});
  set(tone.low, 2.0F * low - Vec3{0, 0, 1});
  set(tone.out, damping == kOnePole ? low + band : damping * band);
}

}  // namespace

HWY_EXPORT(add_bands);

Tone Tone::of(const Drone::Note& note, const DroneSettings& settings, float sample_rate) {
  const Expression& e = note.expression;
  const float treble_db = 30 * (e.brightness - 0.5F) + 6 * e.swell + 4 * e.flutter -
                          14 * (e.distance - 0.2F) +
                          4 * std::log2(settings.brightness_hz / DroneSettings{}.brightness_hz);
  // Half of a tilt is taken from the rest, so that it is more colour than level.
  const float treble = amplitude(std::clamp(treble_db, -24.0F, 15.0F));
  const float rest = 1 / std::sqrt(std::max(treble, 1.0F));

  Tone tone;
  tone.out.of_input[kDirect] = 1;
  tone.gain[kDirect] = treble * rest;
  const auto set = [&](Band band, float hz, float damping, float gain) {
    tune(tone, band, hz / sample_rate, damping);
    tone.gain[band] = gain * rest;
  };
  set(kBody, 1.5F * note.hz, kOnePole, 0.8F * (1 - 2 * e.air));
  set(kBelowTreble, 600 + 2 * note.hz, kOnePole, 1 - treble);
  set(kTongue, 650 * std::exp2(1.7F * e.vowel), 0.3F, settings.formant * (1 + 3 * e.vowel * e.vowel));
  set(kSung, note.hz * (4 + 8 * e.overtone), 0.08F, 8 * settings.overtone);
  set(kSwell, 400 * std::exp2(2.5F * e.wave), 0.6F, 1.5F * e.swell);
  const float parted = 1.5F * e.width;
  // Between these two the fundamental is only turned in phase, so it stays as loud on both sides.
  set(kFirstSide, 0.6F * note.hz, 0.5F, -parted);
  set(kLowSide, 2 * note.hz, 0.3F, parted);
  set(kMiddleSide, 3.5F * note.hz, 0.4F, -parted);
  set(kHighSide, 7 * note.hz, 0.5F, parted * std::min(treble, 1.0F));
  return tone;
}

Tone Tone::for_other_side() const {
  Tone other = *this;
  for (const Band side : {kFirstSide, kLowSide, kMiddleSide, kHighSide}) other.gain[side] = -gain[side];
  return other;
}

Block ToneFilter::render(const Block& sound, const Tone& tone) {
  Block out{};
  HWY_DYNAMIC_DISPATCH(add_bands)(*this, sound, tone, out);
  return out;
}

}  // namespace flocksong
#endif
