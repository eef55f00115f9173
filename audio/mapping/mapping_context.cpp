#include "audio/mapping/mapping_context.h"

#include <algorithm>

namespace flocksong {
namespace {

constexpr float kTorusSpeed = 80;  // What flocks really fly at, px/s.
constexpr float kSkySpeed = 160;

}  // namespace

float SourceScale::speed_fit() const {
  return typical_speed > 0 ? kTorusSpeed / std::max(typical_speed, 1e-6F) : 1;
}

float SourceScale::usual_speed(Space space) const {
  if (typical_speed > 0) return typical_speed;
  return space == Space::sky ? kSkySpeed : kTorusSpeed;
}

Vec3 MappingContext::staged(Vec3 position) const {
  if (space == Space::torus) return wrapped(Space::torus, position) / Vec3{kStageWidthPx, kStageHeightPx, 1};
  if (const auto& bounds = source_scale.bounds) {
    return (position - bounds->centre()) / glm::max(bounds->size(), 1.0F) + 0.5F;
  }
  if (space == Space::sky) return position / kSkyRange + 0.5F;
  return position / Vec3{kStageWidthPx, kStageHeightPx, 1};
}

}  // namespace flocksong
