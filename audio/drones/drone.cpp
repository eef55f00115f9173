#include "audio/drones/drone.h"

namespace flocksong {
namespace {

constexpr float kShapingS = 0.01F;  // The spectrum is worked out this often; the oscillators smooth it.
constexpr float kDroneAmplitude = 0.115F;
constexpr float kBreathBandHz = 90;
constexpr float kWhistleHz = 10000;

// 1 at 0, and a half at ±1.
float bump(float x) { return 1 / (1 + x * x); }

}  // namespace

void Drone::Sway::start(Random& random, float spread) {
  for (int k = 0; k < kPartials; ++k) {
    phase[k] = random.between(-1, 1);
    rate[k] = std::exp2(random.between(-spread, spread));
  }
}

PerPartial<float> Drone::Sway::advance(float turns) {
  PerPartial<float> value;
  for (int k = 0; k < kPartials; ++k) {
    const float next = phase[k] + 2 * turns * rate[k];
    phase[k] = next > 1 ? next - 2 : next;
    value[k] = 4 * phase[k] * (1 - std::abs(phase[k]));
  }
  return value;
}

void Drone::start(Random& random) {
  *this = {};
  drift_.start(random, 1);
  beating_.start(random, 0.7F);
  detuning_.start(random, 1);
  for (uint32_t& phase : partials_.phase) phase = static_cast<uint32_t>(random.bits());
  for (uint32_t& state : partials_.noise_state) state = static_cast<uint32_t>(random.bits()) | 1U;
}

// A partial that the new timbre shares crossfades. One that it lacks fades out before it moves.
void Drone::change_timbre(const Spectrum& wanted, float elapsed_s) {
  if (std::exchange(fresh_, false)) spectrum_ = wanted;
  const float share = approach(elapsed_s, 0.15F);
  for (int k = 0; k < kPartials; ++k) {
    const bool silent = spectrum_.weight[k] < 2e-3F;
    spectrum_.ratio[k] = silent ? wanted.ratio[k] : spectrum_.ratio[k];
    const float weight = spectrum_.ratio[k] == wanted.ratio[k] ? wanted.weight[k] : 0;
    spectrum_.weight[k] += (weight - spectrum_.weight[k]) * share;
  }
  for (const auto trait : {&Spectrum::formant, &Spectrum::breath, &Spectrum::beating}) {
    spectrum_.*trait += (wanted.*trait - spectrum_.*trait) * share;
  }
}

void Drone::shape(const Note& note, const DroneSettings& settings, float elapsed_s) {
  const Expression& e = note.expression;
  change_timbre(spectrum_of(settings.timbre), elapsed_s);
  const float disorder = 1 - e.purity;
  const auto drift = drift_.advance(elapsed_s / 16);
  const auto beat = beating_.advance(elapsed_s * settings.beating_hz * (0.5F + disorder));
  const auto detune = detuning_.advance(elapsed_s / 5);

  const float cutoff_hz =
      note.hz + settings.brightness_hz * std::exp2(3.2F * (e.brightness - 0.5F) + 1.2F * e.swell +
                                                   0.8F * e.flutter - 2 * (e.distance - 0.2F));
  const float brightening = std::max(0.0F, 4 * (e.brightness - 0.5F) * std::abs(e.brightness - 0.5F));
  const float darkening = 0.1F * brightening + std::max(0.0F, 0.5F - e.brightness);
  const float formant = 4 * settings.formant * spectrum_.formant;
  const float jaw_hz = std::lerp(480.0F, 330.0F, e.vowel);
  const float tongue_hz = 650 * std::exp2(1.7F * e.vowel);
  const float tongue = 1 + 2.6F * e.vowel * e.vowel;
  const float singing_ratio = 4 + 8 * e.overtone;
  const float wave_hz = 400 * std::exp2(2.5F * e.wave);
  const float beat_depth = std::min(0.9F, 1.1F * disorder * spectrum_.beating);
  const float detune_ratio = 2 * disorder * disorder * settings.beating_hz / note.hz;
  const float breath =
      settings.breath * spectrum_.breath * (0.03F + 0.5F * disorder + 1.4F * disorder * disorder) +
      0.5F * e.flutter;

  PerPartial<float> shaped;
  PerPartial<float> singing;
  for (int k = 0; k < kPartials; ++k) {
    const float ratio = spectrum_.ratio[k];
    const float hz = note.hz * ratio;
    const float vowel =
        0.5F * bump((hz - jaw_hz) / 130) + tongue * bump((hz - tongue_hz) / (0.16F * tongue_hz));
    const float wave = 3 * e.swell * bump((hz - wave_hz) / (0.3F * wave_hz));
    // A high flock thins at the bottom, and a low one fills out.
    const float air = 1 + (1 - 2 * e.air) * 0.8F * bump(ratio * ratio / 3);
    // The cutoff alone barely touches a dark timbre, so brightness also tilts the whole spectrum.
    const float tilt =
        (1 + brightening * std::max(ratio - 1, 0.0F)) / (1 + darkening * std::max(ratio - 1, 0.0F));
    // Neither rumble nor whistle, whatever the note.
    const float band = (1 - bump(hz / 85)) * bump(hz * hz / (kWhistleHz * kWhistleHz));
    shaped[k] = spectrum_.weight[k] * bump(hz / cutoff_hz) * (1 + formant * vowel + wave) * air * tilt * band;
    const float near = bump((ratio - singing_ratio) / 0.6F);
    singing[k] =
        settings.overtone * near * near * bump(hz / 2600) * std::min(1.0F, spectrum_.weight[k] * 250);
    partials_.ratio[k] = ratio + detune_ratio * detune[k] * std::min(ratio - 1, 3.0F);
    partials_.breath[k] = std::min(2.5F, breath * (0.35F + 0.25F * std::min(ratio, 12.0F)));
  }
  // Colour must not change loudness: that is left to the flock's weight.
  const float power = std::inner_product(shaped.begin(), shaped.end(), shaped.begin(), 1e-6F);
  const float scale = 1 / std::sqrt(power);
  right_share_ = 0;
  for (int k = 0; k < kPartials; ++k) right_share_ += side_of(k) == 1 ? shaped[k] * shaped[k] / power : 0;
  for (int k = 0; k < kPartials; ++k) {
    const float steadiness = spectrum_.ratio[k] < 1.1F ? 0.45F : 0.9F;
    const float sway = (1 + settings.drift * steadiness * drift[k]) * (1 + beat_depth * steadiness * beat[k]);
    partials_.target[k] = shaped[k] * scale * sway + 0.7F * singing[k];
  }
  loudness_ = amplitude(12 * (e.weight - 0.5F) + 12 * e.swell + 4 * e.flutter - 14 * (e.distance - 0.2F));
  wetness_ = amplitude(9 * (e.distance - 0.2F) + 12 * (e.width - 0.4F));
}

void Drone::spread(const Expression& expression, const Panner& panner) {
  // The stronger side stays nearer, so that the voice's power is centred on its place.
  // In stereo it narrows toward the edges, where one side would run out of room and drag it inward.
  const float room = 0.4F + 3 * std::min(expression.pan, 1 - expression.pan);
  const float apart = expression.width * (panner.ring() ? 0.2F : std::min(1.5F, room));
  placements_ = {panner.placement(expression.pan - apart * right_share_),
                 panner.placement(expression.pan + apart * (1 - right_share_))};
}

void Drone::render(const Note& note, const DroneSettings& settings, float sample_rate, const Panner& panner,
                   std::span<Block> speakers, Block& send) {
  const float block_s = kBlockSize / sample_rate;
  const bool first = fresh_;
  if (--blocks_to_shaping_ <= 0) {
    blocks_to_shaping_ = static_cast<int>(std::ceil(kShapingS / block_s));
    shape(note, settings, static_cast<float>(blocks_to_shaping_) * block_s);
    spread(note.expression, panner);
  }
  const float follow = approach(block_s, kShapingS);
  std::array<Block, 2> sides;
  flocksong::render(partials_, {note.hz / sample_rate, follow, approach(block_s, 1 / (kTau * kBreathBandHz))},
                    sides);

  const float panic = note.expression.flutter;
  flutter_turns_ = wrapped(flutter_turns_ + (6 + 8 * panic) * block_s, 1);
  const float wing = 1 - 2 * smoothstep(std::abs(2 * flutter_turns_ - 1));
  heard_loudness_ += (loudness_ - heard_loudness_) * follow;
  const float gain = note.gain * heard_loudness_ * kDroneAmplitude * (1 + 0.85F * panic * wing);

  for (size_t side = 0; side < 2; ++side) {
    for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
      float& pan = pan_[side][speaker];
      const float wanted = placements_[side][speaker];
      pan = first || std::abs(wanted - pan) < 1e-5F ? wanted : pan + (wanted - pan) * follow;
      to_speakers_[side][speaker].mix(sides[side], gain * pan, speakers[speaker]);
    }
    to_send_[side].mix(sides[side], gain * wetness_, send);
  }
}

}  // namespace flocksong
