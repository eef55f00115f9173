#include "stage/view/sky/cameras.h"

#include <algorithm>

#include "core/flight/open_air.h"

namespace flocksong {

void Cameras::follow(const BirdFrame& frame, Camera camera, float elapsed_s) {
  for (const BirdFrame::Figure& figure : frame.figures) {
    if (learns_bounds_) (bounds_ ? *bounds_ : bounds_.emplace()).include(figure.position);
  }
  const Measures& swarm = frame.observation.swarm;
  if (frame.observation.space != Space::sky) {
    settled_ = false;
    watcher_.reset();
    return;
  }
  const float share = std::exchange(settled_, true) ? approach(elapsed_s, 0.35F) : 1;
  // It follows only part of the way from side to side, so that the flock is seen where it is heard.
  const Vec3 target =
      bounds_ ? bounds_->centre()
              : swarm.centroid - Vec3{0.9F * radius_px_ * std::tanh(swarm.centroid.x / 900), 0, 0};
  const float radius =
      bounds_ ? 0.25F * glm::length(bounds_->size()) : flock_radius_px(static_cast<size_t>(swarm.count));
  target_ += (target - target_) * share;
  radius_px_ += (std::max(radius, bounds_ ? 60.0F : 220.0F) - radius_px_) * share;

  watch(frame, elapsed_s);
  if (camera == Camera::bird && !frame.figures.empty()) {
    ride(frame, elapsed_s);
  } else {
    rider_.reset();
  }
}

void Cameras::watch(const BirdFrame& frame, float elapsed_s) {
  const Measures& swarm = frame.observation.swarm;
  const Vec3 middle = swarm.centroid - (bounds_ ? bounds_->centre() : Vec3{0});
  const float roost_px =
      bounds_ ? 2 * radius_px_
              : BankedSettings{}.roost_px * std::cbrt(std::max(1.0F, static_cast<float>(swarm.count) / 4000));
  if (!watcher_) watcher_ = {middle, middle, roost_px};
  // Quicker when the flock is about to leave the picture.
  const float urgency =
      1 + 6 * std::pow(std::min(glm::distance(middle, watcher_->gaze) / watcher_->roost_px, 3.0F), 4.0F);
  const float share = approach(elapsed_s * urgency, 2.2F);
  watcher_->glance += (middle - watcher_->glance) * share;
  watcher_->gaze += (watcher_->glance - watcher_->gaze) * share;
  watcher_->roost_px += (roost_px - watcher_->roost_px) * approach(elapsed_s, 2);
}

Lens Cameras::from_the_ground(const Area& area, bool over_water) const {
  constexpr float kEyePx = 1.7F * kSkyPxPerMetre;
  const float roost_px = watcher_->roost_px;
  const Vec3 roost = bounds_ ? bounds_->centre() : Vec3{0};
  const Vec3 eye = roost - Vec3{0, 3.2F * roost_px, (over_water ? 0.55F : 0.85F) * roost_px};
  Vec3 direction = roost + watcher_->gaze - eye;
  const float range = std::max(glm::length(Vec2(direction)), roost_px);
  // The horizon stays in the picture, and over water the flock's reflection too.
  direction.z *= over_water ? 0.3F : 0.86F;
  // It zooms a little with the range, so that the flock still grows as it nears.
  float zoom = (over_water ? 1.95F : 2.15F) * std::pow(range / (3.2F * roost_px), 0.75F);
  const Vec3 ahead = roost + watcher_->glance - eye;
  if (over_water) zoom = std::min(zoom, 0.33F * glm::length(Vec2(ahead)) / std::max(ahead.z, 1.0F));
  return Lens::looking(area, eye, direction, eye.z - kEyePx, std::max(zoom, 0.3F) / distance_);
}

void Cameras::ride(const BirdFrame& frame, float elapsed_s) {
  const auto kept = std::ranges::find(frame.figures, rider_id_, &BirdFrame::Figure::id);
  if (rider_ && kept != frame.figures.end()) {
    rider_ = {kept->position, glm::mix(rider_->heading, kept->heading, approach(elapsed_s, 0.4F))};
    return;
  }
  // A bird at the front would see only empty sky.
  const auto chosen = std::ranges::min_element(frame.figures, {}, [&](const BirdFrame::Figure& figure) {
    return glm::distance(figure.position + 0.7F * radius_px_ * figure.heading,
                         frame.observation.swarm.centroid);
  });
  rider_id_ = chosen->id;
  rider_ = {chosen->position, chosen->heading};
}

void Cameras::drag(Vec2 share_of_window) {
  dragged_ = true;
  bearing_ += 4 * share_of_window.x;
  tilt_ = std::clamp(tilt_ - 3 * share_of_window.y, -1.45F, 0.5F);
}

void Cameras::zoom(float clicks) { distance_ = std::clamp(distance_ * std::pow(0.88F, clicks), 0.15F, 6.0F); }

float Cameras::ground_z() const {
  return std::min(-1.0F, (bounds_ ? bounds_->low.z : -400) - 2.6F * radius_px_);
}

Lens Cameras::orbit(const Area& area) const {
  const Vec3 direction{std::sin(bearing_) * std::cos(tilt_), std::cos(bearing_) * std::cos(tilt_),
                       std::sin(tilt_)};
  Vec3 eye = target_ - direction * (5.2F * radius_px_ * distance_);
  eye.z = std::max(eye.z, ground_z() + 40);
  return Lens::looking(area, eye, target_ - eye, ground_z(), 1.2F);
}

std::vector<Lens> Cameras::lenses(const BirdFrame& frame, const ViewSettings& view, const Area& area) const {
  const Camera camera = view.camera;
  const bool over_water = view.scenery == Scenery::marsh;
  const auto overview = [&](const Area& part) {
    const bool standing = camera == Camera::ground || (frame.banked && !dragged_);
    return standing && watcher_ ? from_the_ground(part, over_water) : orbit(part);
  };
  const Space space = frame.observation.space;
  const Box stage{Vec3{0}, {kStageWidthPx, kStageHeightPx, 0}};
  if (space != Space::sky)
    return {Lens::flat(area, space == Space::plane ? bounds_.value_or(stage) : stage, space == Space::torus,
                       over_water)};

  const auto eye_of = [&](const BirdFrame::Flier& flier, const Area& part) {
    return Lens::looking(part, flier.position, flier.heading, std::min(ground_z(), flier.position.z - 40),
                         0.75F);
  };
  if (camera == Camera::bird && rider_) return {eye_of(*rider_, area)};
  if (camera == Camera::hawk && frame.hawk) return {eye_of(*frame.hawk, area)};
  if (camera == Camera::split && frame.hawk) {
    const Vec2 half{std::floor(area.size.x / 2), area.size.y};
    return {overview({area.corner, half - Vec2{1, 0}}),
            eye_of(*frame.hawk, {area.corner + Vec2{half.x + 1, 0}, area.size - Vec2{half.x + 1, 0}})};
  }
  return {overview(area)};
}

}  // namespace flocksong
