#include "stage/view/sky/sky_renderer.h"

#include <algorithm>

namespace flocksong {
namespace {

constexpr float kFlatHalfSpanPx = 15;
constexpr float kSkyHalfSpanPx = 6.5F;
constexpr float kHawkSize = 3;
constexpr float kSeamFadePx = 14;

}  // namespace

void SkyRenderer::add(const Lens& lens, Vec3 position, Vec3 heading, Colour colour, float wing,
                      float half_span_px, float depth) {
  const auto image = lens.project(position);
  if (!image) return;
  const Vec2 along = lens.is_flat ? Vec2(heading) * lens.flat_scale
                                  : Vec2{glm::dot(heading, lens.right), -glm::dot(heading, lens.up)};
  // A bird that flies toward or away from the eye is seen with its wings level.
  const Vec2 lifted =
      along + Vec2{0, lens.is_flat ? -1e-6F : -0.6F * std::abs(glm::dot(heading, lens.forward)) - 1e-6F};
  const float size =
      std::clamp(half_span_px * image->scale, lens.is_flat ? 4.0F : 1.7F, 0.12F * lens.area.size.y);
  if (!lens.is_flat) colour.a *= std::min(image->depth / 30, 1.0F);
  sprites_.push_back({image->at, glm::normalize(lifted) * size, colour, wing, image->depth + depth});
}

void SkyRenderer::draw(const BirdFrame& frame, const Lens& lens, const ViewSettings& view, Vec2 window_size,
                       double time_s) {
  const Area& area = lens.area;
  glScissor(static_cast<GLint>(area.corner.x),
            static_cast<GLint>(window_size.y - area.corner.y - area.size.y),
            static_cast<GLsizei>(area.size.x), static_cast<GLsizei>(area.size.y));
  glEnable(GL_SCISSOR_TEST);
  backdrop_.draw(lens, window_size.y, view.nightfall, time_s);

  const Measures& swarm = frame.observation.swarm;
  const float crowding = std::min(1.0F, std::sqrt(400 / static_cast<float>(std::max(swarm.count, 1))));
  const float half_span = view.bird_size * (lens.is_flat ? kFlatHalfSpanPx * crowding : kSkyHalfSpanPx);
  sprites_.clear();
  for (const BirdFrame::Figure& figure : frame.figures) {
    Colour colour = figure.colour;
    colour.a = frame.presence;
    // On a flat stage a third of the birds fly farther off. In the sky, the far side of the flock is hazier.
    const bool far = lens.is_flat && figure.id % 3 == 0;
    if (far) colour.a *= 0.72F;
    if (!lens.is_flat)
      colour.a *=
          std::clamp(0.85F - glm::dot(figure.position - swarm.centroid, lens.forward) / 1200, 0.5F, 1.0F);
    if (frame.observation.space == Space::torus) {
      const Vec3 at = figure.position;
      colour.a *=
          std::min(1.0F, std::min({at.x, at.y, kStageWidthPx - at.x, kStageHeightPx - at.y}) / kSeamFadePx);
    }
    add(lens, figure.position, figure.heading, colour, figure.wing, half_span * (far ? 0.7F : 1),
        far ? 1 : 0);
  }
  if (const auto& hawk = frame.hawk) {
    const float wing = 0.6F + 0.4F * static_cast<float>(std::sin(7 * time_s));
    add(lens, hawk->position, hawk->heading, {0.55F, 0.16F, 0.1F, 1}, wing,
        view.bird_size * (lens.is_flat ? 11 : 9) * kHawkSize, lens.is_flat ? -1 : 0);
  }
  std::sort(sprites_.begin(), sprites_.end(),
            [](const Sprite& a, const Sprite& b) { return a.depth > b.depth; });
  batch_.draw(sprites_, window_size);
  glDisable(GL_SCISSOR_TEST);
}

}  // namespace flocksong
