// The predator, and how birds flee from it.
#pragma once

#include <optional>
#include <span>

#include "core/bird.h"
#include "core/flight_settings.h"
#include "core/random.h"

namespace flocksong {

constexpr float kHawkEntryPx = 1000;
constexpr float kHawkLostPx = 250 * kSkyPxPerMetre;

struct Hawk {
  Vec3 position{0};
  Vec3 velocity{0};
  std::optional<BirdId> prey;

  // From the sky: on a sphere round the centroid, mostly from above. On the torus: as far away as can be.
  static Hawk enter(const FlightSettings& settings, Vec3 centroid, Random& random);

  // Head on, from just ahead of the densest bird. There must be one.
  static Hawk ambush(const FlightSettings& settings, std::span<const Bird> birds);

  // One step toward the densest bird.
  void hunt(const FlightSettings& settings, std::span<const Bird> birds);
};

// The steering law with a quick response: hawk and prey close their gap in velocity in a tenth of a second.
inline Vec3 swerve(Vec3 direction, float speed, Vec3 velocity, float max_force) {
  constexpr float kResponseS = 0.1F;
  return capped((unit(direction) * speed - velocity) * (1 / kResponseS), max_force);
}

inline float escape_boost(const HawkSettings& settings, const Bird& bird) {
  return 1 + bird.escape * (settings.escape_speed_percent / 100 - 1);
}

// Updates the bird's escape, and blends its flocking force toward flight. `from_hawk` is empty with no hawk.
Vec3 flee(Bird& bird, const FlightSettings& settings, std::optional<Vec3> from_hawk, Vec3 normal_force);

}  // namespace flocksong
