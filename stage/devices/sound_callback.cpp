#include "stage/devices/sound_callback.h"

namespace flocksong {
namespace {

constexpr std::chrono::milliseconds kDeadAfter{
    500};  // RtAudio reports neither a dead server nor a new buffer size.
constexpr double kMostCreditS = 1;
constexpr float kReturnFadeS = 0.5F;

double seconds(std::chrono::steady_clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

SoundCallback::SoundCallback(Player& player, const SoundSetup& setup)
    : player_(player), sample_rate_(setup.sample_rate), channels_(setup.layout.channels()) {}

void SoundCallback::begin_device(int device_rate) {
  device_rate_ = device_rate;
  resampler_.reset();
  if (device_rate_ != sample_rate_)
    resampler_.emplace(sample_rate_, device_rate_, channels_,
                       [this](std::span<float> samples) { player_.pull(samples); });
  credit_s_ = kMostCreditS;
  running_wild_ = false;
  last_call_ = Clock::now();
}

bool SoundCallback::device_is_calling() const {
  return !running_wild_ && Clock::now() - last_call_.load() < kDeadAfter;
}

// Once its server dies, PulseAudio's callback runs a thousand times too fast. The swarm must not follow it.
bool SoundCallback::keeps_pace(double frames, Clock::time_point now) {
  credit_s_ = std::min(kMostCreditS, credit_s_ + 1.5 * seconds(now - last_call_.exchange(now))) -
              frames / device_rate_;
  if (credit_s_ < 0) running_wild_ = true;
  return !running_wild_;
}

void SoundCallback::fade_in(std::span<float> samples) {
  if (stood_in_.exchange(false)) fade_ = 0;
  for (size_t i = 0; i < samples.size() && fade_ < 1; ++i) {
    samples[i] *= smoothstep(fade_);
    fade_ += 1 / (kReturnFadeS * static_cast<float>(device_rate_ * channels_));
  }
}

void SoundCallback::note_load(Clock::time_point began, double length_s) {
  const auto load = static_cast<float>(seconds(Clock::now() - began) / length_s);
  load_ = load_ + (load - load_) * approach(static_cast<float>(length_s), 0.5F);
}

// Callbacks come unevenly, so their times are averaged.
void SoundCallback::set_playhead(Clock::time_point now) {
  const double error_s =
      seconds(now.time_since_epoch()) - seconds_in(player_.now(), sample_rate_) - sample_zero_s_;
  sample_zero_s_ = sample_zero_s_ + error_s * (std::abs(error_s) > 0.25 ? 1 : 0.02);
}

SampleTime SoundCallback::playhead() const {
  const double played_s = seconds(Clock::now().time_since_epoch()) - sample_zero_s_;
  return std::min(samples_in(played_s, sample_rate_), player_.now());
}

void SoundCallback::on_callback(std::span<float> samples, bool dropout) {
  const auto now = Clock::now();
  const double frames = static_cast<double>(samples.size()) / channels_;
  if (samples.empty() || !keeps_pace(frames, now) || baton_.test_and_set(std::memory_order_acquire)) {
    std::fill(samples.begin(), samples.end(), 0.0F);
    return;
  }
  if (dropout) ++dropouts_;
  set_playhead(now);
  if (resampler_) {
    resampler_->pull(samples, player_.master().ceiling());
  } else {
    player_.pull(samples);
  }
  fade_in(samples);
  note_load(now, frames / device_rate_);
  baton_.clear(std::memory_order_release);
}

bool SoundCallback::stand_in(std::span<float> samples) {
  const auto now = Clock::now();
  if (device_is_calling() || baton_.test_and_set(std::memory_order_acquire)) return false;
  set_playhead(now);
  player_.pull(samples);
  stood_in_ = true;
  note_load(now, static_cast<double>(samples.size()) / channels_ / sample_rate_);
  baton_.clear(std::memory_order_release);
  return true;
}

}  // namespace flocksong
