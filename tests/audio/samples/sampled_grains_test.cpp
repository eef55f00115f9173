#include <gtest/gtest.h>

#include "tests/support/recordings.h"

namespace flocksong {
namespace {

class SampledGrain : public testing::Test {
 protected:
  // One every half second, beside a silent voice on the root.
  static Sound struck(const std::string& file, float speed, const std::vector<std::string>& more = {},
                      float x = 960) {
    std::vector<std::string> sets =
        kNoLayers + "grain.level=0" + "grain.variety=0" + ("grain.sample=" + file);
    sets.insert(sets.end(), more.begin(), more.end());
    return play(scripted(sets,
                         [=](Observation& seen) {
                           lone_flock(seen);
                           if (std::lround(seen.time_s * 60) % 30 == 29)
                             seen.encounters = {{0, 1, seen.time_s - 0.004, {x, 540, 0}, speed}};
                         }),
                8);
  }
  static double share(const Sound& sound, double low_hz, double high_hz) {
    return band_power(sound, low_hz, high_hz) / band_power(sound, 20, 24000);
  }
  Scratch scratch;
};

TEST_F(SampledGrain, UntunedBurstsKeepTheirBandInRealFlight) {
  const std::string file =
      record(scratch, "bursts.wav", bursts([](int burst) { return 6000 + 125 * burst; }), 2, 44100);
  const auto grains = [](const std::string& sample) {
    return play({.seed = 4,
                 .sets = {"drone.level=-60", "sub.level=-60", "wings.level=-60", "echo.level=-60",
                          "reverb.level=-60", "grain.sample_tuning=none", "grain.sample=" + sample}},
                15);
  };
  EXPECT_GT(share(grains(file), 5000, 8000), 0.95);
  EXPECT_LT(share(grains(""), 5000, 8000), 0.3);
}

TEST_F(SampledGrain, StartsAndIsPlacedAsASynthesizedOneIs) {
  const std::string file = record(scratch, "taps.wav", bursts([](int) { return 2000; }), 1);
  const auto onset = [](const Sound& sound) {
    const auto mono = sound.part(0, 0.9).mono();
    const float peak = sound.part(0, 0.9).peak();
    return static_cast<double>(
               std::ranges::find_if(mono, [&](float value) { return std::abs(value) > 0.1F * peak; }) -
               mono.begin()) /
           sound.rate;
  };
  const Sound own = struck("", 200, {}, 400);
  const Sound sliced = struck(file, 200, {}, 400);
  EXPECT_NEAR(onset(sliced), onset(own), 0.0015);
  EXPECT_NEAR(balance_db(sliced), balance_db(own), 0.5);
  EXPECT_NEAR(decibels(sliced.peak() / own.peak()), 0, 3);
}

TEST_F(SampledGrain, AFasterMeetingPicksAHarderSliceOfAFileOrAKit) {
  const auto hz = [](int burst) { return burst % 2 == 0 ? 400 : 4000; };
  const auto peak = [](int burst) { return burst % 2 == 0 ? 0.1 : 0.8; };
  const std::string file = record(scratch, "both.wav", bursts(hz, peak), 2);
  for (int burst = 0; burst < 4; ++burst)
    record(scratch, fmt::format("kit/part {0}/{0}.WAV", burst),
           bursts([=](int) { return hz(burst); }, [=](int) { return peak(burst); }), 0.3,
           22050 * (1 + burst));
  scratch.write("kit/notes.txt", "no sound");
  scratch.write("kit/._0.WAV", "what macOS leaves");
  for (const std::string& sample : {file, (scratch.path() / "kit").string()}) {
    EXPECT_GT(share(struck(sample, 10, {"grain.sample_tuning=none"}), 200, 800), 0.9) << sample;
    EXPECT_GT(share(struck(sample, 250, {"grain.sample_tuning=none"}), 3000, 5000), 0.9) << sample;
  }
}

TEST_F(SampledGrain, IsTunedToTheChordInItsOwnOctave) {
  const std::string file = record(
      scratch, "pluck.wav", [](double time_s) { return std::exp(-4 * time_s) * sine(1000)(time_s); }, 1);
  EXPECT_GT(share(struck(file, 100).part(1, 8), 0.98 * 8 * 146.83, 1.02 * 8 * 146.83), 0.9);
  EXPECT_GT(share(struck(file, 100, {"grain.sample_tuning=none"}), 980, 1020), 0.9);
}

TEST_F(SampledGrain, KeepsToItsRegion) {
  const std::string file =
      record(scratch, "two.wav", bursts([](int burst) { return burst < 4 ? 500 : 3000; }), 2);
  EXPECT_GT(share(struck(file, 250, {"grain.sample_tuning=none", "grain.sample_end=0.5"}), 200, 1000), 0.95);
  EXPECT_GT(share(struck(file, 10, {"grain.sample_tuning=none", "grain.sample_start=0.5"}), 2000, 4000),
            0.95);
}

}  // namespace
}  // namespace flocksong
