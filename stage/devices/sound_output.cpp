#include "stage/devices/sound_output.h"

#include <fmt/format.h>

#include <algorithm>

#include "stage/base/log.h"
#include "stage/base/text.h"

namespace flocksong {
namespace {

using namespace std::chrono_literals;
constexpr int kDefaultBufferFrames = 256;
constexpr int kTimerTicksASecond = 200;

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
    : callback_(player, sound),
      sample_rate_(sound.sample_rate),
      channels_(sound.layout.channels()),
      devices_(std::move(devices)),
      found_(std::move(found)),
      burst_(samples_in(0.01, sample_rate_)) {
  state_.description =
      devices_.audio_api == "none" ? "no sound device was asked for" : "looking for a sound device";
}

SoundOutput::~SoundOutput() { stream_.reset(); }

void SoundOutput::start_clock() {
  if (!timer_.joinable()) timer_ = std::jthread([this](const std::stop_token& stop) { stand_in(stop); });
}

bool SoundOutput::has_failed() const { return is_open() && !callback_.device_is_calling(); }

void SoundOutput::try_to_open() {
  if (devices_.audio_api == "none") return;
  std::string description;
  const auto device =
      found_ ? std::exchange(found_, std::nullopt) : choose_device(devices_, channels_, description);
  try {
    if (device) {
      auto stream = std::make_unique<AudioStream>(
          *device, channels_, devices_.buffer_frames > 0 ? devices_.buffer_frames : kDefaultBufferFrames,
          [this](std::span<float> samples, bool dropout) { callback_.on_callback(samples, dropout); });
      const int device_rate = stream->sample_rate();
      callback_.begin_device(device_rate);
      burst_ = SampleTime{int64_t{stream->buffer_frames()} * sample_rate_ / device_rate *
                          (device->api == "jack" ? 1 : 2)} +
               kBlockTime;
      stream->start();
      description = fmt::format("{} on {}, {} Hz, {} frames", device->name, device->api, device_rate,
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
  callback_.end_device();
}

void SoundOutput::stand_in(const std::stop_token& stop) {
  const int frames = sample_rate_ / kTimerTicksASecond;
  const auto tick = std::chrono::nanoseconds(1s) * frames / sample_rate_;
  std::vector<float> samples(static_cast<size_t>(frames) * channels_);
  for (auto due = Clock::now(); !stop.stop_requested(); std::this_thread::sleep_until(due)) {
    const auto now = Clock::now();
    // After a long stall, such as a suspend, it does not race to catch up.
    due = callback_.stand_in(samples) ? std::max(due + tick, now - 100ms) : now + 50ms;
  }
}

SoundOutput::State SoundOutput::state() const {
  const std::scoped_lock lock(mutex_);
  State state = state_;
  state.connected &= callback_.device_is_calling();
  state.load = callback_.load();
  state.playhead = playhead();
  state.dropouts = callback_.dropouts();
  return state;
}

}  // namespace flocksong
