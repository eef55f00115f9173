#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "metrics/observer.h"
#include "tests/support/birds.h"

namespace flocksong {
namespace {

Observation observe(Space space, std::span<const Bird> birds, Observer&& observer = {}) {
  NeighbourIndex index;
  index.rebuild(space, birds);
  return observer.observe(index, {}, {}, 0);
}

bool same_shape(const Measures& a, const Measures& b) {
  return a.count == b.count && std::abs(a.polarization - b.polarization) < 1e-4F &&
         std::abs(a.diameter - b.diameter) < 2e-3F + 1e-6F * a.diameter &&
         std::abs(a.elongation - b.elongation) < 2e-3F && std::abs(a.speed - b.speed) < 1e-2F;
}

RC_GTEST_PROP(Measures, EqualBruteForce, (uint64_t seed, bool sky)) {
  const Space space = sky ? Space::sky : Space::torus;
  const auto birds = random_birds(space, *rc::gen::inRange(1, 500), seed);
  const Measures found = observe(space, birds).swarm;
  const Measures wanted = plain_measures(space, birds);
  RC_ASSERT(same_shape(found, wanted));
  RC_ASSERT(distance_squared(space, found.centroid, wanted.centroid) < 1e-3F);
}

RC_GTEST_PROP(Groups, EqualBruteForceAndSoDoTheirMeasures, (uint64_t seed, bool sky)) {
  const Space space = sky ? Space::sky : Space::torus;
  const auto birds = random_birds(space, *rc::gen::inRange(0, 600), seed);
  NeighbourIndex index;
  index.rebuild(space, birds);
  const FlockingSettings radii{.alignment_radius_px = static_cast<float>(*rc::gen::inRange(5, 120)),
                               .cohesion_radius_px = 30};
  Observer observer;
  std::set<std::set<BirdId>> groups;
  for (const Flock& flock : observer.observe(index, radii, {}, 0).flocks) {
    std::vector<Bird> members;
    std::set<BirdId> ids;
    for (const Bird& bird : birds) {
      if (observer.flock_of(bird.id) != flock.id) continue;
      members.push_back(bird);
      ids.insert(bird.id);
    }
    RC_ASSERT(same_shape(flock.measures, plain_measures(space, members)));
    groups.insert(ids);
  }
  RC_ASSERT(groups == plain_groups(space, birds, std::max(radii.alignment_radius_px, 30.0F)));
}

std::set<std::set<BirdId>> groups_in(const NeighbourIndex& index, float radius, GroupFinder& finder) {
  std::set<std::set<BirdId>> groups;
  for (const auto slots : finder.find(index, radius)) {
    std::set<BirdId> ids;
    for (const Slot slot : slots) ids.insert(index.birds()[slot].id);
    groups.insert(ids);
  }
  return groups;
}

TEST(Groups, EqualBruteForceInPilesAndOnLines) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const auto birds = crowded_birds(Space::sky, seed);
    NeighbourIndex index;
    index.rebuild(Space::sky, birds);
    for (const float radius : {12.0F, 59.1F}) {
      GroupFinder finder;
      EXPECT_TRUE(groups_in(index, radius, finder) == plain_groups(Space::sky, birds, radius))
          << seed << " " << radius;
    }
  }
}

// From one flock with a few strays, through the radii at which it falls apart.
TEST(Groups, EqualBruteForceInALargeFlockWithARaggedEdge) {
  Random random(1);
  std::vector<Bird> birds;
  for (BirdId id = 0; id < 3000; ++id) {
    const Vec3 core{random.between(-200, 200), random.between(-200, 200), random.between(-100, 100)};
    birds.push_back({.position = core * (id % 100 == 0 ? random.between(1, 1.8F) : 1), .id = id});
  }
  NeighbourIndex index;
  index.rebuild(Space::sky, birds);
  GroupFinder finder;
  for (const float radius : {55.0F, 45.0F, 40.0F, 36.0F, 33.0F, 30.0F, 27.0F, 24.0F, 18.0F})
    EXPECT_TRUE(groups_in(index, radius, finder) == plain_groups(Space::sky, birds, radius)) << radius;
}

RC_GTEST_PROP(Measures, AShiftAcrossTheSeamMovesOnlyTheCentroid, (uint64_t seed)) {
  auto birds = random_birds(Space::torus, *rc::gen::inRange(1, 200), seed);
  // On a grid of eighths, so that the shift itself rounds nothing.
  for (Bird& bird : birds) bird.position = glm::floor(bird.position * 8.0F) / 8.0F;
  const Observation before = observe(Space::torus, birds);
  const Vec3 shift{*rc::gen::resize(100, rc::gen::inRange(0, 1920)),
                   *rc::gen::resize(100, rc::gen::inRange(0, 1080)), 0};
  for (Bird& bird : birds) bird.position = wrapped(Space::torus, bird.position + shift);
  const Observation after = observe(Space::torus, birds);
  RC_ASSERT(same_shape(before.swarm, after.swarm));
  RC_ASSERT(distance_squared(Space::torus, wrapped(Space::torus, before.swarm.centroid + shift),
                             after.swarm.centroid) < 1e-2F);
  RC_ASSERT(before.flocks.size() == after.flocks.size());
  for (size_t i = 0; i < after.flocks.size(); ++i)
    RC_ASSERT(same_shape(before.flocks[i].measures, after.flocks[i].measures));
}

TEST(Measures, AreFiniteWithNoBirdsOneBirdAndCoincidentBirds) {
  for (const BirdId count : {0, 1, 40}) {
    std::vector<Bird> birds(count);
    for (BirdId id = 0; id < count; ++id) birds[id] = {{7, 9, 0}, Vec3{0}, id};
    const Measures m = observe(Space::torus, birds).swarm;
    EXPECT_EQ(m.polarization + m.diameter + m.elongation + m.speed, 0);
    EXPECT_NEAR(m.centroid.x, count > 0 ? 7 : 0, 1e-3);
  }
}

TEST(Measures, AFlockThatRingsTheTorusKeepsItsLastCentroid) {
  Observer observer;
  NeighbourIndex index;
  std::vector<Bird> birds;
  add_party(birds, 0, 192, {0, 500, 0});
  index.rebuild(Space::torus, std::span(birds).first(101));
  EXPECT_NEAR(observer.observe(index, {}, {}, 0).flocks[0].measures.centroid.x, 500, 0.01);
  index.rebuild(Space::torus, birds);
  EXPECT_NEAR(observer.observe(index, {}, {}, 0.1).flocks[0].measures.centroid.x, 500, 0.01);
}

}  // namespace
}  // namespace flocksong
