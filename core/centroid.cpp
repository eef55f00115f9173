#include "core/centroid.h"

namespace flocksong {
namespace {

float circular_mean(std::span<const Vec3> positions, int axis, float period, float otherwise) {
  constexpr double kEvenRing = 1e-4;
  double sine = 0;
  double cosine = 0;
  for (const Vec3 position : positions) {
    const float angle = position[axis] * (kTau / period);
    sine += std::sin(angle);
    cosine += std::cos(angle);
  }
  if (std::hypot(sine, cosine) < kEvenRing * static_cast<double>(positions.size())) return otherwise;
  return wrapped(static_cast<float>(std::atan2(sine, cosine) * period / kTau), period);
}

}  // namespace

Vec3 centroid(Space space, std::span<const Vec3> positions, Vec3 otherwise) {
  if (positions.empty()) return otherwise;
  if (space == Space::torus) {
    return {circular_mean(positions, 0, kStageWidthPx, otherwise.x),
            circular_mean(positions, 1, kStageHeightPx, otherwise.y), 0};
  }
  glm::dvec3 sum{0};
  for (const Vec3 position : positions) sum += position;
  return sum / static_cast<double>(positions.size());
}

}  // namespace flocksong
