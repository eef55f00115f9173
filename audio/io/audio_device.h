// Sound devices, through RtAudio 5.2 or 6. Devices are known by name, because their numbers change.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace flocksong {

// In the order in which they are tried.
constexpr std::array<std::string_view, 3> kAudioApis{"jack", "pulse", "alsa"};

struct AudioDevice {
  std::string api;
  std::string name;
  int channels = 0;
  int sample_rate = 0;  // The one that we would ask for.
  bool is_default = false;
  unsigned id = 0;  // Good only until the list changes.
};

// Empty if the API's server is not running.
std::vector<AudioDevice> list_audio_devices(std::string_view api);

// ALSA, JACK, RtAudio and RtMidi all print on every failed probe. This stops that, for the whole process.
void silence_device_libraries();

// It plays from `start` until it is destroyed. Opening and closing may block on a frozen server.
class AudioStream {
 public:
  // On the device's thread, with interleaved frames to fill. `dropout` is true after an underrun.
  using Callback = std::function<void(std::span<float> samples, bool dropout)>;

  // Both throw std::runtime_error.
  AudioStream(const AudioDevice& device, int channels, int buffer_frames, Callback callback);
  void start();
  ~AudioStream();

  // What the device granted.
  int sample_rate() const;
  int buffer_frames() const { return static_cast<int>(buffer_frames_); }

 private:
  struct Driver;
  Callback callback_;
  int channels_;
  unsigned buffer_frames_;
  std::unique_ptr<Driver> driver_;  // Last, so that it stops calling before the rest is gone.
};

}  // namespace flocksong
