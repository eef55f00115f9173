#include "audio/grains/grains.h"

namespace flocksong {
namespace {

constexpr float kSixtyDb = 6.9078F;  // As a natural logarithm.
constexpr float kInaudible = 1e-5F;
constexpr uint32_t kNoiseStride = 1031;
constexpr float kGrainAmplitude = 0.42F;

}  // namespace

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

void Grains::skim() {
  noise_start_ += kNoiseStride * static_cast<uint32_t>(waiting_.size());
  silence();
}

bool Grains::schedule(const Strike& strike) {
  if (waiting_.size() + resonators_.size() >= kMostGrains) return false;
  waiting_.push_back(strike);
  return true;
}

void Grains::start(const Strike& strike, SampleTime now, const Panner& panner) {
  const MaterialRow& body = row_of(strike.material);
  const float gain = strike.gain * kGrainAmplitude;
  const float ring_samples = strike.seconds * sample_rate_;
  const float life = std::max(0.0F, std::log(gain / kInaudible) / kSixtyDb);
  // A harder blow is shorter, and so wakes the higher modes.
  const float upper = std::lerp(0.1F, 1.2F, strike.hardness);
  Blow blow{.attack_samples = body.attack_ms * std::lerp(2.5F, 0.8F, strike.hardness) * sample_rate_ / 1000,
            .noise = gain * body.noise * strike.hardness,
            .noise_samples = 0.012F * sample_rate_,
            .noise_start = noise_start_ += kNoiseStride,
            .placement = panner.placement(strike.pan, strike.elevation),
            .send = strike.wetness};
  for (int m = 0; m < kModes; ++m) {
    const float turns = strike.hz * body.ratios[m] / sample_rate_;
    const float highest = m == 0 ? turns * (1 + std::max(0.0F, body.bend) * life) : turns;
    if (highest > 0.45F) continue;
    blow.modes[m] = {turns, gain * body.amplitudes[m] * (m == 0 ? 1 : upper),
                     kSixtyDb / (ring_samples * body.decays[m])};
  }
  blow.bend = body.bend * blow.modes[0].turns_per_sample / ring_samples;
  resonators_.emplace_back().strike(blow, static_cast<int>(std::max(strike.at - now, SampleTime{}).samples));
  lives_.push_back(static_cast<int>(life * ring_samples));
}

void Grains::render(SampleTime now, const Panner& panner, std::span<Block> speakers, Block& send) {
  const auto due = [&](const Strike& strike) { return strike.at < now + kBlockTime; };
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
