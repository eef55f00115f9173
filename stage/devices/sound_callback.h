// What runs in a device's callback, and in the timer's that stands in while there is no device. The two pass
// one baton, and neither ever waits for it.
#pragma once

#include <chrono>

#include "audio/io/resampler.h"
#include "stage/engine/player.h"

namespace flocksong {

class SoundCallback {
 public:
  using Clock = std::chrono::steady_clock;

  SoundCallback(Player& player, const SoundSetup& setup);

  // Before a device's first call, and after its last.
  void begin_device(int device_rate);
  void end_device() { last_call_ = Clock::time_point(); }

  // Real-time safe.
  void on_callback(std::span<float> samples, bool dropout);
  // False, and nothing is made, while a device is calling.
  bool stand_in(std::span<float> samples);

  // For any thread.
  bool device_is_calling() const;
  // The sound's clock, running smoothly where the player's jumps by buffers. It reaches the first sample of a
  // buffer as the device asks for that buffer.
  SampleTime playhead() const;
  // The share of real time that making the sound takes.
  float load() const { return load_; }
  uint64_t dropouts() const { return dropouts_; }

 private:
  bool keeps_pace(double frames, Clock::time_point now);
  void fade_in(std::span<float> samples);
  void set_playhead(Clock::time_point now);
  void note_load(Clock::time_point began, double length_s);

  Player& player_;
  int sample_rate_;
  int channels_;

  // The device's own.
  int device_rate_ = 0;
  std::optional<Resampler> resampler_;
  double credit_s_ = 0;
  float fade_ = 1;

  std::atomic_flag baton_;
  std::atomic<Clock::time_point> last_call_{};
  std::atomic<bool> running_wild_ = false;
  std::atomic<bool> stood_in_ = false;
  std::atomic<double> sample_zero_s_ = 0;  // On the steady clock.
  std::atomic<float> load_ = 0;
  std::atomic<uint64_t> dropouts_ = 0;
};

}  // namespace flocksong
