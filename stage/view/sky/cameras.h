// Chooses the lenses through which the birds are seen.
#pragma once

#include "stage/view/sky/bird_frame.h"
#include "stage/view/sky/lens.h"

namespace flocksong {

class Cameras {
 public:
  // `bounds` are those of tracked animals. With `learns_bounds` they grow to hold what is seen.
  Cameras(std::optional<Box> bounds, bool learns_bounds) : bounds_(bounds), learns_bounds_(learns_bounds) {}

  void follow(const BirdFrame& frame, Camera camera, float elapsed_s);
  void drag(Vec2 share_of_window);
  void zoom(float clicks);

  // Two for the split view, and otherwise one.
  std::vector<Lens> lenses(const BirdFrame& frame, const ViewSettings& view, const Area& area) const;

 private:
  void ride(const BirdFrame& frame, float elapsed_s);
  void watch(const BirdFrame& frame, float elapsed_s);
  Lens from_the_ground(const Area& area, bool over_water) const;
  Lens orbit(const Area& area) const;
  float ground_z() const;

  std::optional<Box> bounds_;
  bool learns_bounds_;
  bool settled_ = false;
  Vec3 target_{0};
  float radius_px_ = 300;
  float bearing_ = 0;
  float tilt_ = 0.34F;  // Upward, as from the ground.
  float distance_ = 1;
  bool dragged_ = false;

  // Someone on the ground turns slowly and late: the gaze follows a glance, which follows the flock.
  struct Watcher {
    Vec3 glance, gaze;
    float roost_px;
  };
  std::optional<Watcher> watcher_;

  std::optional<BirdFrame::Flier> rider_;  // The bird whose eye it is.
  BirdId rider_id_ = 0;
};

}  // namespace flocksong
