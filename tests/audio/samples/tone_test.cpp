#include "audio/samples/tone.h"

#include <gtest/gtest.h>

#include <complex>

#include "tests/support/birds.h"

namespace flocksong {
namespace {

using Gain = std::complex<double>;
constexpr double kOwnRate = 48000;

// What the filter makes of a sine, by its answer to a click.
Gain gain_at(double hz, const Tone& tone) {
  ToneFilter filter;
  filter.render({}, tone);
  Gain sum;
  for (int at = 0; at < 8192;) {
    for (const float sample : filter.render({{at == 0 ? 1.0F : 0.0F}}, tone))
      sum += double{sample} * std::polar(1.0, -kTau * hz * at++ / kOwnRate);
  }
  return sum;
}

TEST(Kernels, ASamplesToneIsTheSumOfItsAnalogueBands) {
  Expression expression;
  expression.air = 0.1F;
  expression.brightness = 0.3F;
  expression.distance = 0.2F;
  expression.width = 0;
  expression.overtone = 0.5F;
  const Drone::Note note{220, 1, expression};
  const DroneSettings settings{.formant = 0, .overtone = 0.25F};
  const double treble = amplitude(-6);
  on_every_instruction_set([&] {
    for (const double hz : {60, 330, 1000, 1760, 9000}) {
      const auto over = [&](double band_hz) {
        return Gain(0, std::tan(kPi * hz / kOwnRate) / std::tan(kPi * band_hz / kOwnRate));
      };
      const Gain sung = 0.08 * over(1760) / (over(1760) * (over(1760) + 0.08) + 1.0);
      const Gain wanted = treble + 0.64 / (over(330) + 1.0) + (1 - treble) / (over(1040) + 1.0) + 2.0 * sung;
      EXPECT_LT(std::abs(gain_at(hz, Tone::of(note, settings, kOwnRate)) - wanted), 1e-3) << hz;
    }
  });
}

TEST(Tone, WhatOneSideGainsTheOtherLoses) {
  Expression expression;
  const Drone::Note note{220, 1, expression};
  expression.width = 0;
  const Gain narrow = gain_at(440, Tone::of(note, {}, kOwnRate));
  expression.width = 0.5F;
  const Tone wide = Tone::of(note, {}, kOwnRate);
  EXPECT_GT(std::abs(gain_at(440, wide) - narrow), 0.3);
  EXPECT_LT(std::abs(gain_at(440, wide) + gain_at(440, wide.for_other_side()) - 2.0 * narrow), 1e-3);
}

}  // namespace
}  // namespace flocksong
