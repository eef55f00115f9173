#include <gtest/gtest.h>

#include "tests/support/scratch.h"
#include "tests/support/sound.h"

namespace flocksong {
namespace {

// Each ring is a count and an elevation.
Layout dome_of(std::initializer_list<std::pair<int, float>> rings) {
  Layout layout{true, {}};
  for (const auto& [count, elevation] : rings) {
    for (int index = 0; index < count; ++index) {
      layout.speakers.push_back(
          {.angle_degrees = 360.0F * static_cast<float>(index) / static_cast<float>(count),
           .channel = layout.channels() + 1,
           .elevation_degrees = elevation});
    }
  }
  return layout;
}

float apart(const Placement& a, const Placement& b) {
  float sum = 0;
  for (size_t speaker = 0; speaker < a.size(); ++speaker)
    sum += (a[speaker] - b[speaker]) * (a[speaker] - b[speaker]);
  return std::sqrt(sum);
}

// Along a spiral over the whole sphere.
void expect_steady_power_and_no_leap(const Layout& layout) {
  const Dome dome(layout.panned());
  ASSERT_TRUE(dome.encloses());
  constexpr int kSteps = 20000;
  Placement last = dome.placement({0, 0, -1});
  for (int step = 0; step <= kSteps; ++step) {
    const float share = static_cast<float>(step) / kSteps;
    const Placement gains = dome.placement(direction_of(10 * share, kPi * (share - 0.5F)));
    ASSERT_NEAR(apart(gains, {}), 1, 1e-4);
    ASSERT_LT(apart(gains, std::exchange(last, gains)), 0.2F) << share;
  }
}

TEST(Dome, HasSteadyPowerAndNoLeapInRegularAndRandomRooms) {
  for (const Layout& layout : {dome_of({{8, 0}, {4, 45}}), dome_of({{4, -35}, {4, 35}}),
                               dome_of({{12, 0}, {12, 30}, {6, 60}, {2, 90}}), dome_of({{2, 0}, {1, 90}})})
    expect_steady_power_and_no_leap(layout);
  Random random(18);
  for (int room = 0; room < 8; ++room) {
    Layout layout = Layout::of(3 + 2 * room);
    for (Speaker& speaker : layout.speakers) {
      // Some are only a wall.
      speaker.angle_degrees *= room % 2 == 0 ? 1 : 0.4F;
      speaker.elevation_degrees = random.between(-10, 60);
    }
    expect_steady_power_and_no_leap(layout);
  }
}

TEST(Dome, ASoundAtASpeakerIsInItAloneAndOneBetweenPointsThere) {
  const Layout layout = dome_of({{8, 0}, {4, 45}, {1, 90}});
  const std::vector<Speaker> speakers = layout.panned();
  const Dome dome(speakers);
  for (size_t index = 0; index < speakers.size(); ++index)
    EXPECT_NEAR(dome.placement(speakers[index].direction())[index], 1, 1e-4);
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3 wanted = direction_of(random.uniform(), random.between(0, kPi / 2));
    const Placement gains = dome.placement(wanted);
    Vec3 heard{0};
    for (size_t index = 0; index < speakers.size(); ++index)
      heard += gains[index] * speakers[index].direction();
    EXPECT_GT(glm::dot(unit(heard), wanted), std::cos(kDegree));
  }
}

TEST(Dome, ASquareOfSpeakersSharesItsMiddleEvenly) {
  const Placement gains = Dome(dome_of({{4, -35}, {4, 35}}).speakers).placement(direction_of(0.125F, 0));
  for (const size_t speaker : {0, 1, 4, 5}) EXPECT_NEAR(gains[speaker], 0.5, 1e-4);
}

TEST(Dome, WithTooFewSpeakersLeftItPansAsARing) {
  const Panner panner(dome_of({{1, 0}, {1, 40}}));
  EXPECT_FALSE(panner.elevations());
  EXPECT_NEAR(apart(panner.placement(0.3F, 1), {}), 1, 1e-4);
}

TEST(Dome, EachLayerRisesWithItsPlaceOnAFlatStage) {
  const Scratch scratch;
  const std::string layout = scratch.write("dome.toml", R"(kind = "layout"
    speaker = [{angle = 0}, {angle = 90}, {angle = 180}, {angle = 270}, {angle = 0, elevation = 50},
               {angle = 90, elevation = 50}, {angle = 180, elevation = 50}, {angle = 270, elevation = 50}])");
  for (const char* layer : {"drone.level=0", "grain.level=0", "wings.level=0"}) {
    const auto above_db = [&](float y) {
      const auto script = [&](Observation& o) {
        o.flocks = {steady_flock(1)};
        o.flocks[0].measures.centroid.y = y;
        o.swarm = o.flocks[0].measures;
        o.encounters = {{0, 1, o.time_s, o.swarm.centroid, 60}};
      };
      const Sound sound = play(scripted(kNoLayers + layer, script, {.speakers = layout}), 2).part(1, 2);
      return decibels(power_of(sound.channel(6)) / power_of(sound.channel(2)));
    };
    EXPECT_GT(above_db(60), 10) << layer;
    EXPECT_LT(above_db(1020), -10) << layer;
  }
}

}  // namespace
}  // namespace flocksong
