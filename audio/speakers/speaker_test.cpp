#include "audio/speakers/speaker_test.h"

#include "core/space.h"

namespace flocksong {
namespace {

constexpr float kLongPipS = 0.4F;
constexpr float kShortPipS = 0.2F;
constexpr float kNoiseS = 1;
constexpr float kPauseS = 0.4F;

float long_pips_s(const Speaker& speaker) {
  return std::floor(static_cast<float>(speaker.channel) / 5) * kLongPipS;
}
float pips_s(const Speaker& speaker) {
  return long_pips_s(speaker) + static_cast<float>(speaker.channel % 5) * kShortPipS;
}

float gate(float time_s, float length_s) {
  return smoothstep(std::clamp(std::min(time_s, length_s - time_s) / 0.015F, 0.0F, 1.0F));
}

}  // namespace

SpeakerTest::SpeakerTest(const Layout& layout, float sample_rate)
    : speakers_(layout.panned()), sample_rate_(sample_rate) {
  for (const Speaker& speaker : layout.speakers) {
    if (speaker.subwoofer && !speaker.dead) speakers_.push_back(speaker);
  }
}

void SpeakerTest::restart() {
  current_ = 0;
  sample_ = 0;
  gain_ = 0;
}

float SpeakerTest::sample_at(const Speaker& speaker, float time_s) {
  if (time_s >= pips_s(speaker)) {
    const float corner_hz = speaker.subwoofer ? 80 : 900;
    const float share = approach(1 / sample_rate_, 1 / (kTau * corner_hz));
    noise_ += (random_.gaussian() - noise_) * share;
    return 0.09F / std::sqrt(share) * noise_ * gate(time_s - pips_s(speaker), kNoiseS);
  }
  const bool is_long = time_s < long_pips_s(speaker);
  const float pip_s = is_long ? kLongPipS : kShortPipS;
  const float within_s = std::fmod(time_s - (is_long ? 0 : long_pips_s(speaker)), pip_s);
  const float hz = (is_long ? 440.0F : 660.0F) / (speaker.subwoofer ? 8.0F : 1.0F);
  return 0.1F * std::sin(kTau * hz * within_s) * gate(within_s, pip_s - 0.1F);
}

void SpeakerTest::render(float gain, std::span<Block> channels) {
  const Speaker& speaker = speakers_[current_];
  Block sound;
  for (float& sample : sound) sample = sample_at(speaker, static_cast<float>(sample_++) / sample_rate_);
  const float trim = amplitude(speaker.trim_db);
  mix(sound, gain_ * trim, gain * trim, channels[speaker.channel - 1]);
  gain_ = gain;
  if (static_cast<float>(sample_) / sample_rate_ > pips_s(speaker) + kNoiseS + kPauseS) {
    current_ = (current_ + 1) % speakers_.size();
    sample_ = 0;
  }
}

}  // namespace flocksong
