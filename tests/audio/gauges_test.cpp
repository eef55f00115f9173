// A measure against its own range, and by its change.
#include <gtest/gtest.h>

#include "tests/support/sound.h"

namespace flocksong {
namespace {

// What is read of a speed that takes this course, at each step.
std::vector<float> readings(Aspect aspect, double seconds, const std::function<double(double)>& course) {
  Gauges gauges;
  std::optional<Trend> trend;
  std::vector<float> read;
  for (int step = 0; step < seconds * 60; ++step) {
    Traits traits;
    traits[Trait::speed] = static_cast<float>(course(step / 60.0));
    if (!trend) trend = Trend::steady(traits);
    trend->move_to(traits, kStepS);
    gauges.learn(traits, kStepS);
    read.push_back(gauges.read(Trait::speed, aspect, *trend));
  }
  return read;
}

float last_span(const std::vector<float>& read) {
  const auto [low, high] = std::ranges::minmax(std::span(read).last(600));
  return high - low;
}

TEST(Gauges, ANarrowRangeAndAWideOneAreHeardAlike) {
  for (const double swing : {0.06, 0.4}) {
    const auto course = [&](double t) { return 0.5 + swing * std::sin(t); };
    EXPECT_NEAR(last_span(readings(Aspect::value, 90, course)), 2 * swing, 0.01);
    EXPECT_NEAR(last_span(readings(Aspect::range, 90, course)), 0.55, 0.04);
  }
}

TEST(Gauges, ARealCalmIsNotStretchedIntoNoise) {
  EXPECT_LT(last_span(readings(Aspect::range, 600, [](double t) { return 0.5 + 0.002 * std::sin(t); })),
            0.04);
}

TEST(Gauges, AValueThatIsHeldIsNeverForgotten) {
  EXPECT_GT(readings(Aspect::range, 1800, [](double t) { return t < 60 ? 0.5 : 0.9; }).back(), 0.65);
}

TEST(Gauges, AStepIsARiseOrAFallThatPasses) {
  const auto course = [](double t) { return t >= 10 && t < 20 ? 0.7 : 0.5; };
  for (const auto& [aspect, up, down, rest] : {std::tuple{Aspect::rise, 1.0, 0.0, 0.0},
                                               {Aspect::fall, 0.0, 1.0, 0.0},
                                               {Aspect::change, 1.0, 0.0, 0.5}}) {
    const auto read = readings(aspect, 30, course);
    EXPECT_NEAR(read[601], up, 0.15);
    EXPECT_NEAR(read[1201], down, 0.15);
    for (const int second : {9, 19, 29}) EXPECT_NEAR(read[60 * size_t(second)], rest, 0.01);
  }
}

TEST(Overview, OpposedFlocksDoNotCancelAndStraysAreCounted) {
  Cue cue{.swarm = {.count = 100, .polarization = 0.1F, .fear = 0.2F}};
  cue.flocks.push_back(steady_flock(1, 60, 100));
  cue.flocks.push_back(steady_flock(2, 20, 1700));
  Overview overview;
  MappingContext context;
  EXPECT_FALSE(overview.read(Trait::x, Aspect::value));
  overview.hear(cue, context);
  EXPECT_FLOAT_EQ(overview.measures().polarization, 0.97F);
  EXPECT_FLOAT_EQ(overview.measures().centroid.x, 500);
  EXPECT_FLOAT_EQ(overview.measures().fear, 0.2F);
  EXPECT_FLOAT_EQ(overview.read(Trait::strays, Aspect::value).value(), 0.2F);
  EXPECT_EQ(context.flocks, 2);
}

TEST(Mappings, ASpeedThatVariesByAFortiethIsPlainInItsRange) {
  const auto brightening = [](const std::string& aspect) {
    const auto script = [](Observation& o) {
      o.flocks = {steady_flock(1)};
      o.flocks[0].measures.speed = static_cast<int>(o.time_s / 2) % 2 == 0 ? 79 : 81;
    };
    const Sound sound = play(scripted(kBareDrones + ("map.brightness_aspect=" + aspect), script), 60);
    return brightness_hz(sound.part(58.5, 60)) / brightness_hz(sound.part(56.5, 58)) - 1;
  };
  EXPECT_GT(brightening("range"), 4 * brightening("value"));
}

}  // namespace
}  // namespace flocksong
