#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "metrics/observer.h"
#include "tests/support/birds.h"

namespace flocksong {
namespace {

using Pairs = std::set<std::pair<BirdId, BirdId>>;

// Every pair has a latch of its own.
bool match_brute_force(FlightSettings settings, float margin, uint64_t seed, int steps) {
  Swarm swarm(settings, seed);
  Observer observer;
  const float radius = settings.flocking.separation_radius_px;
  Pairs close;
  for (int step = 0; step < steps; ++step, swarm.step(settings)) {
    const auto birds = by_id(swarm.birds());
    Pairs wanted;
    for (const Bird& a : birds) {
      for (const Bird& b : std::span(birds).subspan(a.id + 1)) {
        const float distance = distance_squared(settings.space, a.position, b.position);
        if (distance <= radius * radius && close.emplace(a.id, b.id).second && step > 0)
          wanted.emplace(a.id, b.id);
        if (distance > (radius + margin) * (radius + margin)) close.erase({a.id, b.id});
      }
    }
    const Observation seen = observer.observe(swarm.index(), settings.flocking, {margin}, step / 60.0);
    Pairs found;
    for (const Encounter& encounter : seen.encounters) found.emplace(encounter.first, encounter.second);
    if (found != wanted || seen.encounters.size() != wanted.size() || seen.saturated) return false;
  }
  return true;
}

RC_GTEST_PROP(Encounters, EqualBruteForce, (uint64_t seed, bool sky)) {
  FlightSettings settings = flight_of(sky ? "waves" : "swifts");
  settings.count = *rc::gen::inRange(0, 70);
  RC_ASSERT(match_brute_force(settings, static_cast<float>(*rc::gen::inRange(0, 30)), seed, 50));
}

// Here the search is shorter for some packs than for others.
TEST(Encounters, EqualBruteForceInAFlockOfManyPacks) {
  FlightSettings settings = flight_of("waves");
  settings.count = 500;
  settings.braking.kick_interval_s = 0.3F;
  EXPECT_TRUE(match_brute_force(settings, 12.5F, 3, 60));
}

// One bird's leap widens the search so far that the rest are a crowd, though each has few within the radius.
TEST(Encounters, NoneIsLostInACrowdWhenAFarBirdLeaps) {
  constexpr float kRadius = 5;
  Random random(1);
  const auto within = [&](float side) {
    return side * Vec3{random.uniform(), random.uniform(), random.uniform()};
  };
  std::vector<Bird> before(4000);
  for (BirdId id = 0; id < before.size(); ++id)
    before[id] = {.position = id == 0 ? Vec3{-400} : within(40), .id = id};
  std::vector<Bird> after = before;
  for (Bird& bird : after) bird.position += bird.id == 0 ? Vec3{120, 0, 0} : within(0.4F);
  const auto close = [&](const std::vector<Bird>& birds, size_t a, size_t b) {
    return squared(birds[a].position - birds[b].position) <= kRadius * kRadius;
  };
  int wanted = 0;
  for (size_t a = 0; a < after.size(); ++a) {
    for (size_t b = 0; b < a; ++b) wanted += close(after, a, b) && !close(before, a, b) ? 1 : 0;
  }

  SwarmEvents events;
  NeighbourIndex index;
  Observation seen;
  for (const auto* birds : {&before, &after}) {
    index.rebuild(Space::sky, *birds);
    seen.time_s += kStepS;
    events.find(index, kRadius, 100, seen);
  }
  EXPECT_FALSE(seen.saturated);
  EXPECT_EQ(seen.encounter_count, wanted);
}

TEST(Encounters, EqualBruteForceOnEveryInstructionSet) {
  on_every_instruction_set([] { EXPECT_TRUE(match_brute_force({}, 12.5F, 1, 100)); });
}

class TwoBirds : public testing::Test {
 protected:
  // The second bird is this far to the right of one that rests beside the seam. Below 0 it is absent.
  std::vector<Encounter> at(float distance, float radius = 25) {
    std::vector<Bird> birds{{{1910, 100, 0}, Vec3{0}, 0}};
    if (distance >= 0) birds.push_back({wrapped(Space::torus, {1910 + distance, 100, 0}), Vec3{0}, 1});
    NeighbourIndex index;
    index.rebuild(Space::torus, birds);
    return observer_.observe(index, {.separation_radius_px = radius}, {}, step_++).encounters;
  }

 private:
  Observer observer_;
  int step_ = 0;
};

TEST_F(TwoBirds, MeetAtTheMomentAndPlaceOfEntering) {
  at(28);
  const auto met = at(24);
  ASSERT_EQ(met.size(), 1U);
  EXPECT_NEAR(met[0].time_s, 0.75, 1e-4);
  EXPECT_NEAR(met[0].speed, 4, 1e-3);
  EXPECT_NEAR(met[0].position.x, 2.5, 1e-2);
}

TEST_F(TwoBirds, MeetAgainOnlyAfterPartingByTheMargin) {
  size_t met = 0;
  for (const float distance : {20.0F, 37.4F, 20.0F, 26.0F, 24.0F}) met += at(distance).size();
  EXPECT_EQ(met, 0U);
  at(37.6F);
  EXPECT_EQ(at(20).size(), 1U);
}

TEST_F(TwoBirds, DoNotMeetByAppearingOrByAGrowingRadius) {
  at(-1);
  EXPECT_TRUE(at(10).empty());
  at(60);
  EXPECT_TRUE(at(59, 100).empty());
}

}  // namespace
}  // namespace flocksong
