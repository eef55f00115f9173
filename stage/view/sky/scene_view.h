// What both windows show: the birds through the cameras, with its annotations and a show's captions.
#pragma once

#include "stage/run/live.h"
#include "stage/view/sky/cameras.h"
#include "stage/view/surface.h"

namespace flocksong {

class SceneView {
 public:
  explicit SceneView(const PreparedRun& run);

  void advance(const Live& live, const Readout& readout, float elapsed_s);
  // Returns the first of the lenses.
  Lens draw(Surface& surface, const Area& area, const Readout& readout) const;
  // When drawing falls behind, fewer birds are drawn.
  void note_drawing(float seconds);

  Cameras& cameras() { return cameras_; }
  const BirdFrame& frame() const { return frame_; }

 private:
  double step_s_;
  Settings settings_;
  BirdFrame frame_;
  Cameras cameras_;
  double heard_at_ = 0;  // In samples. It runs smoothly, where the sound's clock jumps by buffers.
  double time_s_ = 0;
  float most_birds_ = kMostBirds;
  std::string still_of_;  // With reduced motion, what the still picture shows.
  std::string caption_;
  float caption_alpha_ = 0;
};

}  // namespace flocksong
