#include "stage/engine/staging.h"

#include "core/flight/open_air.h"

namespace flocksong {
namespace {

// Right, down and ahead.
glm::mat3 axes_of(const CameraTrack::Shot& shot) {
  const Vec3 ahead = unit(shot.direction);
  const Vec3 right = unit(glm::cross(ahead, Vec3{0, 0, 1}));
  return {right, glm::cross(ahead, right), ahead};
}

}  // namespace

Vec3 Framing::on_stage(glm::vec2 place) const {
  if (!shot) return flat.low + Vec3(place, 0) * flat.size();
  const glm::mat3 axes = axes_of(*shot);
  const Vec3 ray{(place.x - 0.5F) * kWideness / shot->zoom, (place.y - kAxisDown) / shot->zoom, 1};
  return shot->eye + axes * ray * std::max(glm::dot(swarm - shot->eye, axes[2]), 100.0F);
}

std::optional<glm::vec2> Framing::in_picture(Vec3 position) const {
  if (!shot) return glm::vec2((position - flat.low) / glm::max(flat.size(), 1.0F));
  const Vec3 seen = (position - shot->eye) * axes_of(*shot);
  if (seen.z < 1) return std::nullopt;
  return glm::vec2{0.5F + seen.x / seen.z * shot->zoom / kWideness, kAxisDown + seen.y / seen.z * shot->zoom};
}

void Staging::note(const SoundEvent& event) {
  if (const auto* change = std::get_if<SetParameter>(&event))
    parameter(change->id).member.set(settings_, change->value);
  if (const auto* scale = std::get_if<SourceScale>(&event)) scale_ = *scale;
}

void Staging::receive(std::vector<Visitor>& visitors, bool hawk_is_held) {
  // Someone has the mouse, and counts as one who crosses the picture in five seconds.
  motion_ = hawk_is_held ? 0.2F : 0;
  for (Visitor& visitor : visitors) {
    motion_ += visitor.presence * std::hypot(visitor.velocity.x, visitor.velocity.y / Framing::kWideness);
    const Vec3 in_a_second = framing_.on_stage(visitor.position + visitor.velocity);
    visitor.position = framing_.on_stage(visitor.position);
    visitor.velocity = in_a_second - visitor.position;
  }
  visitors_ = visitors;
}

std::optional<Vec3> Staging::ride(std::span<const Bird> birds, const Measures& swarm) {
  auto bird = std::ranges::find(birds, rider_, &Bird::id);
  // A bird at the front would see only empty sky.
  const float behind_px = 0.7F * flock_radius_px(birds.size());
  if (bird == birds.end()) {
    bird = std::ranges::min_element(birds, {}, [&](const Bird& each) {
      return squared(each.position + behind_px * unit(each.velocity) - swarm.centroid);
    });
  }
  if (bird == birds.end()) return std::nullopt;
  rider_ = bird->id;
  return bird->position;
}

void Staging::complete(Observation& step, const Source& source) {
  const bool in_sky = step.space == Space::sky;
  if (settings_.view.camera != Camera::bird || !in_sky) {
    rider_.reset();
  } else if (!step.rider) {
    step.rider = ride(source.birds(), step.swarm);
  }
  for (const Visitor& visitor : visitors_) step.visitors.push_back(visitor);
  step.visitor_motion += motion_;

  camera_.follow({step.space, step.swarm, step.hawk, step.rider}, scale_.bounds,
                 static_cast<float>(scale_.step_s));
  framing_ = {.shot = in_sky ? std::optional(camera_.shot(settings_.view)) : std::nullopt,
              .swarm = step.swarm.centroid};
  if (step.space == Space::plane && scale_.bounds) framing_.flat = *scale_.bounds;
}

}  // namespace flocksong
