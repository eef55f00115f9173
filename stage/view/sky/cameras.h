// Chooses the lenses through which the birds are seen.
#pragma once

#include "stage/engine/camera_track.h"
#include "stage/view/sky/bird_frame.h"
#include "stage/view/sky/lens.h"

namespace flocksong {

class Cameras {
 public:
  // `bounds` are those of tracked animals.
  void follow(const BirdFrame& frame, const std::optional<Box>& bounds, float elapsed_s);

  // Two for the split view, and otherwise one.
  std::vector<Lens> lenses(Space space, const ViewSettings& view, const Area& area) const;

 private:
  std::optional<Box> bounds_;
  CameraTrack track_;
};

}  // namespace flocksong
