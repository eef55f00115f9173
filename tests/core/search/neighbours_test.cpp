#include "core/search/neighbours.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/flight/flocking.h"
#include "tests/support/birds.h"

namespace flocksong {
namespace {

// With each one's slot, nearest first.
std::vector<std::pair<float, Slot>> others_of(const NeighbourIndex& index, Slot self) {
  std::vector<std::pair<float, Slot>> others;
  for (Slot slot = 0; slot < index.size(); ++slot) {
    if (slot != self)
      others.emplace_back(
          distance_squared(index.space(), index.birds()[self].position, index.birds()[slot].position), slot);
  }
  std::sort(others.begin(), others.end());
  return others;
}

// Birds at equal distances may stand in for each other, so distances are compared, and slots must differ.
bool answers_are_exact(const NeighbourIndex& index, float radius, Slot stride = 1) {
  for (Slot self = 0; self < index.size(); self += stride) {
    const uint32_t pack = self / kPackSize;
    const uint32_t lane = self % kPackSize;
    const auto others = others_of(index, self);
    const Nearest seven = nearest(index, pack);
    std::multiset<float> found;
    std::multiset<float> wanted;
    std::set<Slot> slots{self};
    for (uint32_t rank = 0; rank < seven.count; ++rank) {
      found.insert(distance_squared(index.space(), index.birds()[self].position,
                                    index.birds()[seven.slots[rank][lane]].position));
      wanted.insert(others[rank].first);
      slots.insert(seven.slots[rank][lane]);
    }
    float count = 0;
    float fear = 0;
    for (const auto& [distance, slot] : others) {
      if (distance > radius * radius) break;
      ++count;
      fear = std::max(fear, index.birds()[slot].fear);
    }
    if (seven.count != std::min<size_t>(7, others.size()) || found != wanted ||
        slots.size() != seven.count + 1 || count_within(index, pack, radius)[lane] != count ||
        highest_fear_within(index, pack, radius)[lane] != fear) {
      return false;
    }
  }
  return true;
}

RC_GTEST_PROP(Neighbours, EqualBruteForceWhateverTheGuess, (uint64_t seed, bool sky)) {
  const Space space = sky ? Space::sky : Space::torus;
  std::vector<Bird> birds = random_birds(space, *rc::gen::inRange(0, 260), seed);
  const auto guess = static_cast<float>(*rc::gen::inRange(0, 200));
  for (Bird& bird : birds) bird.reach_px = guess;
  NeighbourIndex index;
  index.rebuild(space, birds);
  RC_ASSERT(answers_are_exact(index, static_cast<float>(*rc::gen::inRange(5, 300))));
}

TEST(Neighbours, AreExactInAFlownFlockOnEveryInstructionSet) {
  FlightSettings settings = flight_of("waves");
  settings.count = 700;
  const Swarm swarm(settings, 1);
  NeighbourIndex torus;
  torus.rebuild(Space::torus, random_birds(Space::torus, 300, 1));
  on_every_instruction_set([&] {
    EXPECT_TRUE(answers_are_exact(swarm.index(), 60));
    EXPECT_TRUE(answers_are_exact(torus, 120));
  });
}

TEST(Neighbours, AreExactInPilesAndOnLines) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    const Space space = seed < 5 ? Space::sky : Space::torus;
    NeighbourIndex index;
    index.rebuild(space, crowded_birds(space, seed));
    EXPECT_TRUE(answers_are_exact(index, 59.5F, 13)) << seed;
  }
}

Vec3 plain_flocking(const NeighbourIndex& index, Slot self, const FlockingSettings& rules) {
  const Bird& bird = index.birds()[self];
  const bool by_radius = rules.neighbours == NeighbourRule::radius;
  auto others = others_of(index, self);
  if (!by_radius) others.resize(7);
  glm::dvec3 away{0};
  glm::dvec3 along{0};
  glm::dvec3 toward{0};
  for (const auto& [squared_px, slot] : others) {
    const Vec3 to = offset(index.space(), bird.position, index.birds()[slot].position);
    const float distance = std::sqrt(squared_px);
    const float weight = 1 + rules.front_bias * glm::dot(unit(bird.velocity), unit(to));
    if (distance <= rules.separation_radius_px) away -= unit(to) / distance;
    if (!by_radius || distance <= rules.alignment_radius_px) along += index.birds()[slot].velocity * weight;
    if (!by_radius || distance <= rules.cohesion_radius_px) toward += to * weight;
  }
  const auto steer = [&](Vec3 direction) {
    return direction == Vec3{0} ? direction
                                : capped(unit(direction) * rules.max_speed - bird.velocity, rules.max_force);
  };
  return rules.separation * steer(away) + rules.alignment * steer(along) + rules.cohesion * steer(toward);
}

TEST(Flocking, FollowsTheSteeringLawOnEveryInstructionSet) {
  for (const char* preset : {"dusk", kSteeredSky}) {
    FlightSettings settings = flight_of(preset);
    settings.count = 250;
    const Swarm swarm(settings, 2);
    PerBird<float> top{};
    top.fill(settings.flocking.max_speed);
    on_every_instruction_set([&] {
      for (Slot slot = 0; slot < swarm.index().size(); ++slot) {
        const Vec3 force = flock(swarm.index(), slot / kPackSize, settings, top).force(slot % kPackSize);
        ASSERT_LT(glm::distance(force, plain_flocking(swarm.index(), slot, settings.flocking)), 0.1F)
            << preset;
      }
    });
  }
}

}  // namespace
}  // namespace flocksong
