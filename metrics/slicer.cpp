#include "metrics/slicer.h"

#include <algorithm>

namespace flocksong {
namespace {

constexpr size_t kBins = 256;

// One round of the power method.
Vec3 turned_to_longest(Vec3 axis, std::span<const Slice> each_bird) {
  Vec3 sum{0};
  for (const Slice& bird : each_bird) sum += bird.position * glm::dot(bird.position, axis);
  return squared(unit(sum)) > 0 ? unit(sum) : axis;
}

// Sums, until they are divided.
struct Tally {
  Slice sum;
  float count = 0;

  void add(const Slice& more, float birds, float share) {
    sum.position += more.position * share;
    for (const auto field : {&Slice::density, &Slice::bank, &Slice::braking, &Slice::fear})
      sum.*field += more.*field * share;
    count += birds * share;
  }
};

}  // namespace

Slices Slicer::cut(Space space, std::span<const Slice> each_bird, Vec3 centroid) {
  if (!would_cut(each_bird.size())) {
    axis_.reset();
    return {};
  }
  const int rounds = axis_ ? 1 : 12;
  for (int round = 0; round < rounds; ++round)
    axis_ = turned_to_longest(axis_.value_or(Vec3{0.99F, 0.1F, 0.1F}), each_bird);

  float reach = 1;
  for (const Slice& bird : each_bird) reach = std::max(reach, std::abs(glm::dot(bird.position, *axis_)));
  const Vec3 to_bins = *axis_ * ((kBins - 1) / (2 * reach));
  std::array<Tally, kBins> bins{};
  for (const Slice& bird : each_bird) {
    const auto bin = static_cast<int>(
        std::min(std::max(0.0F, glm::dot(bird.position, to_bins) + kBins / 2.0F), kBins - 1.0F));
    bins[bin].add(bird, 1, 1);
  }

  // Each slice has an equal share of the birds. A bin on the border between two is shared out.
  const float each = static_cast<float>(each_bird.size()) / kSlices;
  Slices slices;
  for (size_t index = 0; index < kSlices; ++index) {
    Tally tally;
    float passed = -each * static_cast<float>(index);
    for (const Tally& bin : bins) {
      const float inside = std::min(passed + bin.count, each) - std::max(passed, 0.0F);
      if (inside > 0) tally.add(bin.sum, bin.count, inside / bin.count / each);
      passed += bin.count;
    }
    tally.sum.position = wrapped(space, centroid + tally.sum.position);
    for (float* share : {&tally.sum.braking, &tally.sum.fear}) *share = std::min(*share, 1.0F);
    slices.push_back(tally.sum);
  }
  return slices;
}

float folding_of(const Slices& slices) {
  if (slices.empty()) return 0;
  const auto [thinnest, densest] = std::ranges::minmax(slices, {}, &Slice::density);
  return densest.density > 0 ? 1 - thinnest.density / densest.density : 0;
}

}  // namespace flocksong
