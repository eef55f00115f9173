#include <gtest/gtest.h>

#include "core/random.h"
#include "tests/support/sound.h"

namespace flocksong {
namespace {

const std::vector<std::string> kBareGrains{"weather.amount=0", "reverb.level=-60"};

Sound one_grain(const std::vector<std::string>& sets, double time_s, float speed) {
  return play(scripted(sets,
                       [&](Observation& o) {
                         if (time_s <= o.time_s && time_s > o.time_s - 1 / 60.0)
                           o.encounters = {{0, 1, time_s, {960, 540, 0}, speed}};
                       }),
              1.5);
}

Sound rain(int per_step) {
  Random random(1);
  return play(
             scripted(kBareGrains,
                      [&](Observation& o) {
                        for (int i = 0; i < per_step; ++i)
                          o.encounters.push_back(
                              {0, 1, o.time_s - random.uniform() / 60, {960, 540, 0}, random.between(5, 80)});
                      }),
             12)
      .part(6, 12);
}

TEST(Grains, StartAtTheirOwnSampleOneStepLate) {
  for (const double time_s : {0.5001, 0.5043, 0.5160}) {
    const auto left = one_grain(kBareGrains, time_s, 100).channel(0);
    const auto first =
        std::find_if(left.begin(), left.end(), [](float sample) { return sample != 0; }) - left.begin();
    EXPECT_EQ(first, std::lround((time_s + 1 / 60.0) * 48000) + 1 + Limiter::kLookahead);
  }
}

TEST(Grains, ClosingSpeedSetsLevelAndHardness) {
  const Sound slow = one_grain(kBareGrains, 0.5, 8);
  const Sound fast = one_grain(kBareGrains, 0.5, 200);
  EXPECT_GT(fast.level_db() - slow.level_db(), 15);
  EXPECT_GT(brightness_hz(fast), brightness_hz(slow));
}

TEST(Grains, LoudnessGrowsFarSlowerThanTheRate) { EXPECT_NEAR(rain(100).level_db(), rain(1).level_db(), 6); }

TEST(Grains, AFullPoolDropsTheNewcomer) {
  Grains grains(48000);
  for (size_t i = 0; i < kMostGrains; ++i) ASSERT_TRUE(grains.schedule({}));
  EXPECT_FALSE(grains.schedule({}));
}

// The distance between two sounds' third-octave spectra and decays, each taken at equal level.
double difference_db(const Sound& a, const Sound& b) {
  const auto profile = [](const Sound& sound) {
    std::vector<double> bands;
    for (const double from_s : {0.48, 0.8}) {
      const Sound part = sound.part(from_s, from_s + 0.3);
      for (int band = 0; band < 20; ++band)
        bands.push_back(band_power(part, 90 * std::exp2(band / 3.0), 90 * std::exp2((band + 1) / 3.0)));
    }
    const double top = *std::max_element(bands.begin(), bands.end());
    for (double& band : bands) band = std::max(decibels(band / top), -50.0);
    return bands;
  };
  const auto x = profile(a);
  const auto y = profile(b);
  return std::sqrt(std::inner_product(x.begin(), x.end(), y.begin(), 0.0, std::plus(),
                                      [](double p, double q) { return (p - q) * (p - q); }) /
                   40);
}

TEST(Timbres, EveryTwoTimbresAndEveryTwoMaterialsDiffer) {
  for (const std::string key : {"drone.timbre", "grain.material"}) {
    std::vector<Sound> sounds;
    for (const std::string_view choice : parameter(parameter_id(key)).choices) {
      const std::string set = fmt::format("{}={}", key, choice);
      sounds.push_back(
          key == "grain.material"
              ? one_grain(kBareGrains + set, 0.5, 150)
              : play(scripted(kBareDrones + set, [](Observation& o) { o.flocks = {steady_flock(1)}; }), 1.5));
      for (size_t other = 0; other + 1 < sounds.size(); ++other)
        EXPECT_GT(difference_db(sounds[other], sounds.back()), 4) << set << " and number " << other;
    }
  }
}

TEST(Evenness, WithoutItAVolleyOfHardBlowsIsLouder) {
  const auto level = [](const char* evenness) {
    const auto script = [](Observation& o) {
      if (o.time_s < 0.5) o.encounters = {{0, 1, o.time_s, {900, 500, 0}, 300}};
    };
    return play(scripted(kNoLayers + "grain.level=-12" + evenness, script), 1).level_db();
  };
  EXPECT_GT(level("grain.evenness=0") - level("grain.evenness=1"), 5);
}

}  // namespace
}  // namespace flocksong
