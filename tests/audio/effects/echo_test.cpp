#include "audio/effects/echo.h"

#include <gtest/gtest.h>

#include "tests/support/sound.h"

namespace flocksong {
namespace {

// Of a 1 kHz tone from 0.1 s to `end_s`. `turn` may change the settings, or silence the echo.
Sound echoes(double end_s, const std::function<void(double, EchoSettings&, Echo&)>& turn) {
  Echo echo(48000, Panner(Layout::of(2)));
  EchoSettings settings{.level_db = 0, .time_s = 0.25F, .feedback = 0.5F, .damping_hz = 12000};
  Sound sound;
  for (int start = 0; start < 96000; start += kBlockSize) {
    turn(start / 48000.0, settings, echo);
    Block in;
    for (int i = 0; i < kBlockSize; ++i) {
      const double t = (start + i) / 48000.0;
      const auto opening = static_cast<float>(std::clamp(200 * std::min(t - 0.1, end_s - t), 0.0, 1.0));
      in[i] = smoothstep(opening) * static_cast<float>(0.2 * std::sin(2000 * std::numbers::pi * t));
    }
    Bus speakers(2);
    Block send{};
    echo.render(in, settings, speakers, send);
    sound.append(speakers);
  }
  return sound;
}

TEST(Echo, RepeatsOnTimeFromSideToSideAndFallsByItsFeedback) {
  const Sound sound = echoes(0.15, [](double, EchoSettings&, Echo&) {});
  EXPECT_EQ(sound.part(0, 0.35).peak(), 0);
  const auto repeat = [&](int number) { return sound.part(0.1 + 0.25 * number, 0.15 + 0.25 * number); };
  for (int number = 1; number < 6; ++number) {
    EXPECT_NEAR(repeat(number + 1).level_db() - repeat(number).level_db(), -6.2, 0.3);
    EXPECT_EQ(balance_db(repeat(number)) > 0, number % 2 == 0);
    EXPECT_LT(sound.part(0.2 + 0.25 * number, 0.34 + 0.25 * number).level_db(), -100);
  }
}

TEST(Echo, ATurnOfItsTimeNeitherClicksNorBendsThePitch) {
  const Sound sound = echoes(2, [](double t, EchoSettings& settings, Echo&) {
    settings.time_s = static_cast<float>(0.05 + 0.2 * t);
  });
  EXPECT_LT(click_db(sound), -80);
  // A tape would be a fifth slow.
  EXPECT_GT(band_power(sound, 960, 1040), 0.95 * band_power(sound, 20, 20000));
}

TEST(Echo, OnceSilencedGivesNothingOldBackAtAnyTime) {
  const Sound sound = echoes(0.6, [](double t, EchoSettings& settings, Echo& echo) {
    if (t == 1) echo.silence();
    if (t > 1.1) settings.time_s = 0.9F;
  });
  EXPECT_GT(sound.part(0.9, 1).peak(), 0.01);
  EXPECT_EQ(sound.part(1, 2).peak(), 0);
}

}  // namespace
}  // namespace flocksong
