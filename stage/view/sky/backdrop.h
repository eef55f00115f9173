// The dusk behind the birds: a gradient, stars, a moon, a skyline and the ground.
#pragma once

#include "stage/view/sky/gl.h"
#include "stage/view/sky/lens.h"

namespace flocksong {

class Backdrop {
 public:
  Backdrop();
  void draw(const Lens& lens, float window_height, float nightfall, double time_s) const;

 private:
  GlProgram program_;
};

}  // namespace flocksong
