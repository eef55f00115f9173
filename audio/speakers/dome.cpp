#include "audio/speakers/dome.h"

#include <glm/matrix.hpp>

namespace flocksong {
namespace {

constexpr float kSameDirection = 0.02F;  // Radians.
constexpr float kInPlane = 1e-5F;
// Across a face that passes nearer the listener than this, a sound would leap from side to side.
constexpr float kNearestFace = 0.1F;

void add_scaled(const Placement& gains, float share, Placement& sum) {
  for (size_t speaker = 0; speaker < sum.size(); ++speaker) sum[speaker] += share * gains[speaker];
}

Placement at_full_power(const Placement& gains) {
  Placement scaled{};
  const float power = std::inner_product(gains.begin(), gains.end(), gains.begin(), 1e-20F);
  add_scaled(gains, 1 / std::sqrt(power), scaled);
  return scaled;
}

}  // namespace

Dome::Dome(std::span<const Speaker> speakers) {
  for (size_t index = 0; index < speakers.size(); ++index) {
    const Vec3 direction = speakers[index].direction();
    const auto same = std::ranges::find_if(corners_, [&](const Corner& corner) {
      return glm::distance(corner.direction, direction) < kSameDirection;
    });
    (same != corners_.end() ? *same : corners_.emplace_back(Corner{direction, {}})).gains[index] = 1;
  }
  for (Corner& corner : corners_) corner.gains = at_full_power(corner.gains);
  std::vector<Face> faces = hull();
  // Each new corner is nearly a right angle from all the others, so only a few can be added.
  for (; !faces.empty(); faces = hull()) {
    const Face& nearest = *std::ranges::min_element(faces, {}, &Face::distance);
    if (nearest.distance >= kNearestFace) break;
    add_corner_over(nearest);
  }
  for (const Face& face : faces) cut_up(face);
}

// There are few enough corners to try every three.
std::vector<Dome::Face> Dome::hull() const {
  std::vector<Face> faces;
  const auto try_plane = [&](Vec3 normal, Vec3 on_it) {
    Face face{normal, glm::dot(normal, on_it), {}};
    for (size_t index = 0; index < corners_.size(); ++index) {
      const float beyond = glm::dot(normal, corners_[index].direction) - face.distance;
      if (beyond > kInPlane) return;
      if (beyond > -kInPlane) face.corners.push_back(index);
    }
    const auto is_same = [&](const Face& other) {
      return other.corners == face.corners && glm::dot(other.normal, normal) > 0;
    };
    if (std::ranges::none_of(faces, is_same)) faces.push_back(face);
  };
  for (size_t a = 0; a < corners_.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      for (size_t c = 0; c < b; ++c) {
        const Vec3 from = corners_[a].direction;
        const Vec3 normal = unit(glm::cross(corners_[b].direction - from, corners_[c].direction - from));
        try_plane(normal, from);
        try_plane(-normal, from);
      }
    }
  }
  return faces;
}

void Dome::add_corner_over(const Face& face) {
  Placement gains{};
  for (const size_t corner : face.corners) add_scaled(corners_[corner].gains, 1, gains);
  corners_.push_back({face.normal, at_full_power(gains)});
}

// Any diagonal would make a symmetrical room lopsided, so a larger face is cut from its middle.
void Dome::cut_up(Face face) {
  const auto add = [&](size_t a, size_t b, size_t c) {
    triangles_.push_back(
        {{a, b, c},
         glm::inverse(glm::mat3(corners_[a].direction, corners_[b].direction, corners_[c].direction))});
  };
  std::vector<size_t>& around = face.corners;
  if (around.size() == 3) {
    add(around[0], around[1], around[2]);
    return;
  }
  Vec3 middle{0};
  for (const size_t corner : around) middle += corners_[corner].direction / static_cast<float>(around.size());
  const Vec3 first = corners_[around[0]].direction - middle;
  std::ranges::sort(around, {}, [&](size_t corner) {
    const Vec3 spoke = corners_[corner].direction - middle;
    return std::atan2(glm::dot(glm::cross(first, spoke), face.normal), glm::dot(first, spoke));
  });
  face.normal = unit(middle);
  add_corner_over(face);
  for (size_t index = 0; index < around.size(); ++index)
    add(around[index], around[(index + 1) % around.size()], corners_.size() - 1);
}

Placement Dome::placement(Vec3 direction) const {
  // The one that it is most inside, since rounding may leave it just outside all.
  const auto least_share = [&](const Triangle& triangle) {
    const Vec3 shares = triangle.to_shares * direction;
    return std::min({shares.x, shares.y, shares.z});
  };
  const Triangle& triangle = *std::ranges::max_element(triangles_, {}, least_share);
  const Vec3 shares = glm::max(triangle.to_shares * direction, 0.0F);
  Placement gains{};
  for (int index = 0; index < 3; ++index)
    add_scaled(corners_[triangle.corners[index]].gains, shares[index], gains);
  return at_full_power(gains);
}

}  // namespace flocksong
