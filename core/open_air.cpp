#include "core/open_air.h"

#include "core/random.h"

namespace flocksong {
namespace {

constexpr float kRoamingPx = 600;
constexpr float kHeightSpring = 0.08F;  // px/s² for each px above the roost.
constexpr float kHeightDamping = 0.15F;
constexpr double kGustS = 7;

// One turn for all: homing bird by bird tears the flock.
Vec3 homing_turn(const Drift& drift, float strength) {
  const Vec3 home{-drift.centroid.x, -drift.centroid.y, 0};
  const float urge = std::clamp(glm::length(home) / kRoamingPx - 1, 0.0F, 0.5F) * 2;
  const Vec3 heading = unit({drift.velocity.x, drift.velocity.y, 0});
  const Vec3 left{-heading.y, heading.x, 0};
  const float side = glm::dot(unit(home), left);
  const bool leaving = glm::dot(home, heading) < 0;
  return left * (strength * urge * (leaving ? std::copysign(1.0F, side) : side));
}

}  // namespace

Drift Drift::of(std::span<const Bird> birds) {
  glm::dvec3 position{0};
  glm::dvec3 velocity{0};
  for (const Bird& bird : birds) {
    position += bird.position;
    velocity += bird.velocity;
  }
  const auto count = static_cast<double>(std::max<size_t>(birds.size(), 1));
  return {position / count, velocity / count};
}

OpenAir::OpenAir(const SkySettings& settings, const Drift& drift, size_t count, uint64_t seed, double time_s)
    : drift_(drift), radius_px_(flock_radius_px(std::max<size_t>(count, 1))), pull_(settings.pull) {
  shared_ = homing_turn(drift, settings.homing);
  shared_.z -= kHeightSpring * drift.centroid.z + kHeightDamping * drift.velocity.z;
  uint64_t key = 0;
  const auto next = [&] {
    ++key;
    return meander(seed, key, time_s / kGustS + 0.37 * static_cast<double>(key));
  };
  for (int axis = 0; axis < 3; ++axis) {
    Gust& gust = gusts_[axis];
    gust.push = Vec3{0};
    gust.push[axis] = 0.75F * settings.wind;
    // Each gust varies across its own direction, so it shears and folds the flock without squeezing it.
    gust.turns_per_px = Vec3{0};
    gust.turns_per_px[(axis + 1) % 3] = (0.25F + 0.15F * next()) / radius_px_;
    gust.turns_per_px[(axis + 2) % 3] = 0.3F * next() / radius_px_;
    gust.phase = next();
  }
}

}  // namespace flocksong
