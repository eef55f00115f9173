// Chooses the lenses through which the birds are seen.
#pragma once

#include "stage/engine/camera_track.h"
#include "stage/view/sky/bird_frame.h"
#include "stage/view/sky/lens.h"

namespace flocksong {

class Cameras {
 public:
  // `bounds` are those of tracked animals. With `learns_bounds` they grow to hold what is seen.
  Cameras(std::optional<Box> bounds, bool learns_bounds) : bounds_(bounds), learns_bounds_(learns_bounds) {}

  void follow(const BirdFrame& frame, float elapsed_s);

  // Two for the split view, and otherwise one.
  std::vector<Lens> lenses(Space space, const ViewSettings& view, const Area& area) const;

 private:
  std::optional<Box> bounds_;
  bool learns_bounds_;
  CameraTrack track_;
};

}  // namespace flocksong
