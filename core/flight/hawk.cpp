#include "core/flight/hawk.h"

#include <algorithm>

namespace flocksong {
namespace {

float top_speed(const FlightSettings& settings) {
  return settings.flocking.max_speed * settings.hawk.speed_percent / 100;
}

}  // namespace

Hawk Hawk::enter(const FlightSettings& settings, Vec3 centroid, Random& random) {
  const float bearing = random.between(0, kTau);
  const float rise = settings.space == Space::sky ? random.between(-0.1F, 0.95F) : 0;
  const float level = std::sqrt(1 - rise * rise);
  const Vec3 outward{level * std::cos(bearing), level * std::sin(bearing), rise};
  const Vec3 away =
      settings.space == Space::sky ? outward * kHawkEntryPx : Vec3{kStageWidthPx, kStageHeightPx, 0} / 2.0F;
  return {wrapped(settings.space, centroid + away), -outward * top_speed(settings), std::nullopt};
}

Hawk Hawk::ambush(const FlightSettings& settings, std::span<const Bird> birds) {
  // Until there is a hawk, nobody counts within its radius.
  const Bird& densest =
      *std::ranges::max_element(birds, {}, [](const Bird& bird) { return std::pair(bird.density, bird.id); });
  const Vec3 ahead = squared(densest.velocity) > 0 ? unit(densest.velocity) : Vec3{1, 0, 0};
  return {wrapped(settings.space, densest.position + ahead * settings.hawk.entry_px),
          -ahead * top_speed(settings), densest.id};
}

void Hawk::hunt(const FlightSettings& settings, std::span<const Bird> birds) {
  // Ties go to the lower id, so that the order of birds does not matter.
  const auto densest = std::max_element(birds.begin(), birds.end(), [](const Bird& a, const Bird& b) {
    return a.hawk_density != b.hawk_density ? a.hawk_density < b.hawk_density : a.id > b.id;
  });
  const float top = top_speed(settings);
  const Vec3 heading = unit(velocity);
  prey.reset();
  if (densest != birds.end()) {
    prey = densest->id;
    const Vec3 to_prey = offset(settings.space, position, densest->position);
    velocity += swerve(to_prey, top, velocity, settings.hawk.agility) * kStepS;
  }
  const float speed = glm::length(velocity);
  velocity = (speed > 0 ? velocity / speed : heading) * std::clamp(speed, top / 2, top);
  position = wrapped(settings.space, position + velocity * kStepS);
}

Vec3 flee(Bird& bird, const FlightSettings& settings, std::optional<Vec3> from_hawk, Vec3 normal_force) {
  const HawkSettings& hawk = settings.hawk;
  const bool inside = from_hawk && squared(*from_hawk) <= hawk.escape_radius_px * hawk.escape_radius_px;
  const float fading = bird.escape - kStepS / hawk.blend_s;
  bird.escape = inside ? 1 : (fading > 1e-4F ? fading : 0);
  if (bird.escape == 0) return normal_force;

  // A bird in a panic pulls twice its usual force before the multiplier.
  const float max_force = 2 * settings.flocking.max_force * hawk.escape_force;
  const float speed = settings.flocking.max_speed * hawk.escape_speed_percent / 100;
  const Vec3 flight = swerve(from_hawk.value_or(bird.velocity), speed, bird.velocity, max_force);
  return normal_force + (flight - normal_force) * bird.escape;
}

}  // namespace flocksong
