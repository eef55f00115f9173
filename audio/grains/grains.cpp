#include "audio/grains/grains.h"

namespace flocksong {
namespace {

constexpr float kSixtyDb = 6.9078F;  // As a natural logarithm.
constexpr float kInaudible = 1e-5F;
constexpr float kGrainAmplitude = 0.42F;

struct Body {
  std::array<float, kModes> ratios;
  std::array<float, kModes> amplitudes;
  std::array<float, kModes> decays;  // Each mode's ring time over the first's.
  float seconds;                     // At 1 kHz.
  float bend;                        // The first mode's rise over its ring time, as a share of its pitch.
  float attack_ms;
  float noise;
};

constexpr std::array<Body, 6> kBodies{{
    {{1, 3.99F, 9.2F, 2.02F},
     {1, 0.5F, 0.2F, 0.15F},
     {1, 0.35F, 0.15F, 0.3F},
     0.32F,
     0,
     0.7F,
     0.35F},  // wood
    {{1, 2.32F, 4.25F, 6.63F},
     {0.55F, 0.3F, 0.25F, 0.16F},
     {1, 0.7F, 0.5F, 0.3F},
     1.5F,
     0,
     0.6F,
     0.08F},                                                                                         // glass
    {{1, 1, 2.01F, 3.1F}, {1, 0.25F, 0.1F, 0.05F}, {1, 0.3F, 0.2F, 0.1F}, 0.2F, 0.9F, 2.5F, 0.04F},  // water
    {{1, 1.59F, 2.14F, 2.65F},
     {1.1F, 0.6F, 0.45F, 0.3F},
     {1, 0.55F, 0.4F, 0.3F},
     0.16F,
     -0.16F,
     1.2F,
     0.7F},  // skin
    {{1, 2.756F, 5.404F, 1.004F},
     {0.32F, 0.3F, 0.18F, 0.2F},
     {1, 0.75F, 0.45F, 0.9F},
     2.6F,
     0,
     0.5F,
     0.12F},                                                                                         // metal
    {{1, 2, 3.003F, 4.008F}, {0.6F, 0.5F, 0.4F, 0.3F}, {1, 0.7F, 0.5F, 0.35F}, 0.85F, 0, 1, 0.15F},  // string
}};

const Body& body_of(Material material) { return kBodies[static_cast<size_t>(material)]; }

}  // namespace

float ring_time_s(Material material, float hz) {
  return body_of(material).seconds * std::pow(hz / 1000, -0.4F);
}

Grains::Grains(float sample_rate) : sample_rate_(sample_rate) {
  // Sized and then emptied, so that their pages are in memory before the first callback.
  waiting_.resize(kMostGrains);
  resonators_.resize(kMostGrains);
  lives_.resize(kMostGrains);
  silence();
}

void Grains::silence() {
  waiting_.clear();
  resonators_.clear();
  lives_.clear();
}

bool Grains::schedule(const Strike& strike) {
  if (waiting_.size() + resonators_.size() >= kMostGrains) return false;
  waiting_.push_back(strike);
  return true;
}

void Grains::start(const Strike& strike, SampleTime now, const Panner& panner) {
  const Body& body = body_of(strike.material);
  const float gain = strike.gain * kGrainAmplitude;
  const float ring_samples = strike.seconds * sample_rate_;
  const float life = std::max(0.0F, std::log(gain / kInaudible) / kSixtyDb);
  // A harder blow is shorter, and so wakes the higher modes.
  const float upper = std::lerp(0.1F, 1.2F, strike.hardness);
  Blow blow{.attack_samples = body.attack_ms * std::lerp(2.5F, 0.8F, strike.hardness) * sample_rate_ / 1000,
            .noise = gain * body.noise * strike.hardness,
            .noise_samples = 0.012F * sample_rate_,
            .noise_start = noise_start_ += 1031,
            .placement = panner.placement(strike.pan),
            .send = strike.wetness};
  for (int m = 0; m < kModes; ++m) {
    const float turns = strike.hz * body.ratios[m] / sample_rate_;
    const float highest = m == 0 ? turns * (1 + std::max(0.0F, body.bend) * life) : turns;
    if (highest > 0.45F) continue;
    blow.modes[m] = {turns, gain * body.amplitudes[m] * (m == 0 ? 1 : upper),
                     kSixtyDb / (ring_samples * body.decays[m])};
  }
  blow.bend = body.bend * blow.modes[0].turns_per_sample / ring_samples;
  resonators_.emplace_back().strike(blow, static_cast<int>(std::max<SampleTime>(strike.at - now, 0)));
  lives_.push_back(static_cast<int>(life * ring_samples));
}

void Grains::render(SampleTime now, const Panner& panner, std::span<Block> speakers, Block& send) {
  const auto due = [&](const Strike& strike) { return strike.at < now + kBlockSize; };
  for (const Strike& strike : waiting_) {
    if (due(strike)) start(strike, now, panner);
  }
  std::erase_if(waiting_, due);

  flocksong::render(resonators_, speakers, send);

  for (size_t i = resonators_.size(); i-- > 0;) {
    if (resonators_[i].age < lives_[i]) continue;
    resonators_[i] = resonators_.back();
    lives_[i] = lives_.back();
    resonators_.pop_back();
    lives_.pop_back();
  }
}

}  // namespace flocksong
