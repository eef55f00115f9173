#include "stage/devices/sound_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/base/log.h"
#include "stage/base/text.h"

namespace flocksong {
namespace {

using namespace std::chrono_literals;
constexpr auto kDeadAfter = 500ms;  // RtAudio reports neither a dead server nor a new buffer size.
constexpr int kDefaultBufferFrames = 256;
constexpr auto kTimerTick = 5ms;
constexpr double kMostCreditS = 1;
constexpr float kReturnFadeS = 0.5F;

double seconds(std::chrono::steady_clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace

std::optional<AudioDevice> choose_device(const DeviceOptions& devices, int channels, std::string& why_not) {
  const std::string& name = devices.audio_device;
  why_not = name.empty() ? "no sound device" : fmt::format("no sound device named {}", quote(name));
  if (!devices.audio_api.empty()) why_not += " on " + devices.audio_api;
  for (const std::string_view api : kAudioApis) {
    if (!devices.audio_api.empty() && devices.audio_api != api) continue;
    std::vector<AudioDevice> listed = list_audio_devices(api);
    std::stable_partition(listed.begin(), listed.end(), [&](const AudioDevice& device) {
      return name.empty() ? device.is_default : device.name == name;
    });
    for (const AudioDevice& device : listed) {
      if (!contains_ignoring_case(device.name, name)) continue;
      if (device.channels >= channels) return device;
      why_not =
          fmt::format("{} has {} channels, and {} are needed", quote(device.name), device.channels, channels);
      if (device.name == name) break;
    }
  }
  return std::nullopt;
}

SoundOutput::SoundOutput(Player& player, const SoundSetup& sound, DeviceOptions devices,
                         std::optional<AudioDevice> found)
    : player_(player),
      sample_rate_(sound.sample_rate),
      channels_(sound.layout.channels()),
      devices_(std::move(devices)),
      found_(std::move(found)),
      burst_(sample_rate_ / 100) {
  state_.description =
      devices_.audio_api == "none" ? "no sound device was asked for" : "looking for a sound device";
}

SoundOutput::~SoundOutput() { stream_.reset(); }

void SoundOutput::start_clock() {
  if (!timer_.joinable()) timer_ = std::jthread([this](const std::stop_token& stop) { stand_in(stop); });
}

bool SoundOutput::device_is_calling() const {
  return !running_wild_ && Clock::now() - last_call_.load() < kDeadAfter;
}

bool SoundOutput::has_failed() const { return is_open() && !device_is_calling(); }

void SoundOutput::try_to_open() {
  if (devices_.audio_api == "none") return;
  std::string description;
  const auto device =
      found_ ? std::exchange(found_, std::nullopt) : choose_device(devices_, channels_, description);
  try {
    if (device) {
      auto stream = std::make_unique<AudioStream>(
          *device, channels_, devices_.buffer_frames > 0 ? devices_.buffer_frames : kDefaultBufferFrames,
          [this](std::span<float> samples, bool dropout) { on_callback(samples, dropout); });
      device_rate_ = stream->sample_rate();
      resampler_.reset();
      if (device_rate_ != sample_rate_)
        resampler_.emplace(sample_rate_, device_rate_, channels_,
                           [this](std::span<float> samples) { player_.pull(samples); });
      burst_ = SampleTime{stream->buffer_frames()} * sample_rate_ / device_rate_ *
                   (device->api == "jack" ? 1 : 2) +
               kBlockSize;
      credit_s_ = kMostCreditS;
      running_wild_ = false;
      last_call_ = Clock::now();
      stream->start();
      description = fmt::format("{} on {}, {} Hz, {} frames", device->name, device->api, device_rate_,
                                stream->buffer_frames());
      stream_ = std::move(stream);
      // Another API would seize the card that this one's server needs in order to come back.
      devices_.audio_api = device->api;
      if (!devices_.audio_device.empty()) devices_.audio_device = device->name;
    }
  } catch (const std::exception& error) {
    description = fmt::format("cannot open {}: {}", quote(device->name), error.what());
  }
  if (!is_open()) description += "; still trying";
  if (description != state().description) log(is_open() ? "sound: " + description : description);
  const std::scoped_lock lock(mutex_);
  state_.connected = is_open();
  state_.description = description;
  state_.api = devices_.audio_api;
  if (is_open() && std::exchange(ever_open_, true)) ++state_.recoveries;
}

void SoundOutput::close() {
  if (has_failed()) log("the sound device was lost");
  {
    const std::scoped_lock lock(mutex_);
    state_.connected = false;
    state_.description = "the sound device was lost";
  }
  stream_.reset();
  last_call_ = Clock::time_point();
}

// Once its server dies, PulseAudio's callback runs a thousand times too fast. The swarm must not follow it.
bool SoundOutput::keeps_pace(double frames, Clock::time_point now) {
  credit_s_ = std::min(kMostCreditS, credit_s_ + 1.5 * seconds(now - last_call_.exchange(now))) -
              frames / device_rate_;
  if (credit_s_ < 0) running_wild_ = true;
  return !running_wild_;
}

void SoundOutput::fade_in(std::span<float> samples) {
  if (stood_in_.exchange(false)) fade_ = 0;
  for (size_t i = 0; i < samples.size() && fade_ < 1; ++i) {
    samples[i] *= smoothstep(fade_);
    fade_ += 1 / (kReturnFadeS * static_cast<float>(device_rate_ * channels_));
  }
}

void SoundOutput::note_load(Clock::time_point began, double length_s) {
  const auto load = static_cast<float>(seconds(Clock::now() - began) / length_s);
  load_ = load_ + (load - load_) * approach(static_cast<float>(length_s), 0.5F);
}

// Callbacks come unevenly, so their times are averaged.
void SoundOutput::set_playhead(Clock::time_point now) {
  const double error_s =
      seconds(now.time_since_epoch()) - seconds_in(player_.now(), sample_rate_) - sample_zero_s_;
  sample_zero_s_ = sample_zero_s_ + error_s * (std::abs(error_s) > 0.25 ? 1 : 0.02);
}

SampleTime SoundOutput::playhead() const {
  const double played_s = seconds(Clock::now().time_since_epoch()) - sample_zero_s_;
  return std::min(samples_in(played_s, sample_rate_), player_.now());
}

void SoundOutput::on_callback(std::span<float> samples, bool dropout) {
  const auto now = Clock::now();
  const double frames = static_cast<double>(samples.size()) / channels_;
  if (samples.empty() || !keeps_pace(frames, now) || baton_.test_and_set(std::memory_order_acquire)) {
    std::fill(samples.begin(), samples.end(), 0.0F);
    return;
  }
  if (dropout) ++dropouts_;
  set_playhead(now);
  if (resampler_) {
    resampler_->pull(samples);
  } else {
    player_.pull(samples);
  }
  fade_in(samples);
  note_load(now, frames / device_rate_);
  baton_.clear(std::memory_order_release);
}

void SoundOutput::stand_in(const std::stop_token& stop) {
  const auto frames = static_cast<size_t>(std::lround(seconds(kTimerTick) * sample_rate_));
  const auto tick = std::chrono::nanoseconds(frames * 1000000000 / sample_rate_);
  std::vector<float> samples(frames * channels_);
  for (auto due = Clock::now(); !stop.stop_requested(); std::this_thread::sleep_until(due)) {
    const auto now = Clock::now();
    if (device_is_calling() || baton_.test_and_set(std::memory_order_acquire)) {
      due = now + 50ms;
      continue;
    }
    set_playhead(now);
    player_.pull(samples);
    stood_in_ = true;
    note_load(now, seconds(tick));
    baton_.clear(std::memory_order_release);
    // After a long stall, such as a suspend, it does not race to catch up.
    due = std::max(due + tick, now - 100ms);
  }
}

SoundOutput::State SoundOutput::state() const {
  const std::scoped_lock lock(mutex_);
  State state = state_;
  state.connected &= device_is_calling();
  state.load = load_;
  state.playhead = playhead();
  state.dropouts = dropouts_;
  return state;
}

}  // namespace flocksong
