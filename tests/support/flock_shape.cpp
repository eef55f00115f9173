#include "tests/support/flock_shape.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "core/search/neighbours.h"
#include "metrics/groups.h"

namespace flocksong {
namespace {

// The largest eigenvalue's vector, by squaring until no other is left.
glm::dvec3 main_axis(glm::dmat3 matrix) {
  for (int squarings = 0; squarings < 20; ++squarings) {
    matrix = matrix * matrix;
    matrix /= matrix[0][0] + matrix[1][1] + matrix[2][2];
  }
  return glm::normalize(matrix * glm::dvec3{0.3, 0.5, 0.8});
}

double mean_nearest_px(const NeighbourIndex& index) {
  double sum = 0;
  for (uint32_t pack = 0; pack < index.packs().count; ++pack) {
    const Nearest seven = nearest(index, pack);
    for (uint32_t lane = 0; lane < index.birds_in(pack); ++lane)
      sum +=
          glm::distance(index.positions()[pack * kPackSize + lane], index.positions()[seven.slots[0][lane]]);
  }
  return sum / index.size();
}

}  // namespace

FlockShape FlockShape::of(const NeighbourIndex& index) {
  GroupFinder finder;
  const auto groups = finder.find(index, 3 * kSkyPxPerMetre);
  const auto main = *std::ranges::max_element(groups, {}, [](const auto& group) { return group.size(); });
  const auto count = static_cast<double>(main.size());
  glm::dvec3 middle{0};
  glm::dvec3 heading{0};
  for (const Slot slot : main) {
    middle += glm::dvec3(index.birds()[slot].position) / count;
    heading += glm::dvec3(unit(index.birds()[slot].velocity)) / count;
  }
  glm::dmat3 spread{0};
  for (const Slot slot : main) {
    const glm::dvec3 out = glm::dvec3(index.birds()[slot].position) - middle;
    spread += glm::outerProduct(out, out) / count;
  }
  const glm::dvec3 longest = main_axis(spread);
  const glm::dvec3 thinnest = main_axis(glm::inverse(spread));
  const auto extent = [&](glm::dvec3 axis) { return std::sqrt(glm::dot(axis, spread * axis)); };
  return {.width = extent(glm::cross(longest, thinnest)) / extent(thinnest),
          .length = extent(longest) / extent(thinnest),
          .levelness = std::abs(thinnest.z),
          .polarization = glm::length(heading),
          .nearest_m = mean_nearest_px(index) / kSkyPxPerMetre,
          .flocks = static_cast<double>(groups.size()),
          .largest_share = count / index.size()};
}

double percentile(const std::vector<FlockShape>& shapes, double FlockShape::* field, double percent) {
  std::vector<double> values;
  values.reserve(shapes.size());
  for (const FlockShape& shape : shapes) values.push_back(shape.*field);
  std::ranges::sort(values);
  return values[std::lround(percent / 100 * static_cast<double>(values.size() - 1))];
}

}  // namespace flocksong
