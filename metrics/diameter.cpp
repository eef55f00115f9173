#include "metrics/diameter.h"

#include <algorithm>
#include <vector>

namespace flocksong {
namespace {

// Halves the places into a tree of boxes, and skips pairs of boxes too close to hold a longer distance.
class FarthestPair {
 public:
  FarthestPair(Space space, std::span<Vec3> places, float known_squared)
      : space_(space), best_(known_squared) {
    nodes_.resize(1);
    split(0, places);
    search(nodes_[0], nodes_[0]);
  }

  float squared_distance() const { return best_; }

 private:
  static constexpr size_t kLeafSize = 12;

  struct Node {
    Box box;
    std::span<Vec3> places;
    size_t children = 0;  // The first of two, or 0 in a leaf.
  };

  void split(size_t node, std::span<Vec3> places) {
    Box box;
    for (const Vec3 place : places) box.include(place);
    const Vec3 size = box.size();
    if (squared(size) == 0) places = places.first(1);
    nodes_[node] = {box, places, places.size() > kLeafSize ? nodes_.size() : 0};
    const size_t children = nodes_[node].children;
    if (children == 0) return;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
    const size_t half = places.size() / 2;
    std::nth_element(places.begin(), places.begin() + half, places.end(),
                     [axis](const Vec3& a, const Vec3& b) { return a[axis] < b[axis]; });
    nodes_.resize(children + 2);
    split(children, places.first(half));
    split(children + 1, places.subspan(half));
  }

  float most_between(const Node& a, const Node& b) const {
    Vec3 most =
        glm::abs(offset(space_, a.box.centre(), b.box.centre())) + (a.box.size() + b.box.size()) * 0.5F;
    if (space_ == Space::torus) most = glm::min(most, {kStageWidthPx / 2, kStageHeightPx / 2, 0});
    return squared(most);
  }

  void search(const Node& a, const Node& b) {
    if (most_between(a, b) <= best_) return;
    if (a.children == 0 && b.children == 0) {
      for (const Vec3 from : a.places) {
        for (const Vec3 to : b.places) best_ = std::max(best_, distance_squared(space_, from, to));
      }
    } else if (b.children == 0 || (a.children != 0 && a.places.size() > b.places.size())) {
      search(b, a);
    } else {
      const size_t farther =
          most_between(a, nodes_[b.children]) < most_between(a, nodes_[b.children + 1]) ? 1 : 0;
      search(a, nodes_[b.children + farther]);
      search(a, nodes_[b.children + 1 - farther]);
    }
  }

  Space space_;
  float best_;
  std::vector<Node> nodes_;
};

std::pair<Vec3, float> farthest_from(Space space, std::span<const Vec3> places, Vec3 from) {
  std::pair<Vec3, float> farthest{places.front(), 0};
  for (const Vec3 place : places) {
    const float distance = distance_squared(space, from, place);
    if (distance > farthest.second) farthest = {place, distance};
  }
  return farthest;
}

}  // namespace

float diameter(Space space, std::span<Vec3> places, Vec3 middle) {
  if (places.size() < 2) return 0;
  const auto [outermost, radius_squared] = farthest_from(space, places, middle);
  const float known_squared = farthest_from(space, places, outermost).second;
  // A longer distance needs both of its ends at least this far from the middle.
  const float least = std::max(0.0F, 0.9999F * std::sqrt(known_squared) - std::sqrt(radius_squared));
  const auto end = std::remove_if(places.begin(), places.end(), [&](Vec3 place) {
    return distance_squared(space, middle, place) < least * least;
  });
  if (end == places.begin()) return std::sqrt(known_squared);
  return std::sqrt(FarthestPair(space, {places.begin(), end}, known_squared).squared_distance());
}

}  // namespace flocksong
