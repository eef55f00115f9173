// Paints the sky and the birds through a lens. It belongs to one OpenGL context.
#pragma once

#include "stage/view/sky/backdrop.h"
#include "stage/view/sky/bird_batch.h"
#include "stage/view/sky/bird_frame.h"

namespace flocksong {

class SkyRenderer {
 public:
  void draw(const BirdFrame& frame, const Lens& lens, const ViewSettings& view, Vec2 window_size,
            double time_s);

 private:
  void add(const Lens& lens, Vec3 position, Vec3 heading, Colour colour, float wing, float half_span_px,
           float depth);

  Backdrop backdrop_;
  BirdBatch batch_;
  std::vector<Sprite> sprites_;
};

}  // namespace flocksong
