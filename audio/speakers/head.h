// How each of the ambisonic harmonics reaches each ear, fitted to a measured head. Not for the audio thread.
#pragma once

#include <complex>
#include <functional>
#include <span>
#include <vector>

#include "audio/speakers/harmonics.h"

namespace flocksong {

constexpr size_t kEars = 2;  // The left is first.

class Head {
 public:
  struct Response {
    std::span<const float> samples;
    double sample_rate;
    double delay_s;
  };
  // `measure` gives what an ear hears of a click from a direction.
  explicit Head(const std::function<Response(size_t ear, Vec3 direction)>& measure);

  // False if it was silent, or not finite.
  bool hears() const;
  // An impulse response of about 5 ms, in which a sound reaches the middle of the head after 1.3 ms.
  std::vector<float> filter(size_t ear, size_t harmonic, int sample_rate) const;

  using Gain = std::complex<double>;
  using Gains = std::array<Gain, kSphericalHarmonics>;

 private:
  std::vector<std::array<Gains, kEars>> bins_;
};

}  // namespace flocksong
