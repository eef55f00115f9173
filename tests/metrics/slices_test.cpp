#include <gtest/gtest.h>

#include <numeric>

#include "metrics/slicer.h"
#include "metrics/swarm_metrics.h"
#include "tests/support/birds.h"

namespace flocksong {
namespace {

// A rod of 800 px, whose birds are afraid in its first quarter and bank to either side in its last.
Slices cut_rod(Slicer& slicer, size_t count, float bearing, Space space = Space::sky, Vec3 middle = Vec3{0}) {
  std::vector<Bird> birds(count);
  for (size_t i = 0; i < count; ++i) {
    const float share = (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
    birds[i] = {.position = wrapped(
                    space, middle + Vec3{std::cos(bearing), std::sin(bearing), 0} * (800 * share - 400) +
                               Vec3{0, i % 3 * 9.0F - 9, 0}),
                .fear = share < 0.25F ? 1.0F : 0,
                .density = share < 0.5F ? 10.0F : 40,
                .bank = share > 0.75F ? (i % 2 == 0 ? 0.5F : -0.5F) : 0};
  }
  std::vector<Slot> members(count);
  std::iota(members.begin(), members.end(), 0);
  std::vector<Slice> each_bird(count);
  const Measures measures = SwarmMetrics().measure(space, birds, members, middle, each_bird);
  return slicer.cut(space, each_bird, measures.centroid);
}

TEST(Slices, HoldEqualSharesFromEndToEndEvenAcrossTheSeam) {
  for (const Space space : {Space::sky, Space::torus}) {
    Slicer slicer;
    const Vec3 middle{100, 500, 0};
    const Slices slices = cut_rod(slicer, 800, 0, space, middle);
    ASSERT_EQ(slices.size(), kSlices);
    for (size_t i = 0; i < kSlices; ++i) {
      EXPECT_NEAR(offset(space, middle, slices[i].position).x, 100.0 * static_cast<double>(i) - 350, 1);
      EXPECT_NEAR(slices[i].fear, i < 2 ? 1 : 0, 0.02);
      EXPECT_NEAR(slices[i].bank, i >= 6 ? 0.5 : 0, 0.02);
    }
    EXPECT_NEAR(folding_of(slices), 0.75, 0.01);
  }
}

TEST(Slices, KeepTheirOrderWhileTheFlockTurnsRightRound) {
  Slicer slicer;
  for (int step = 0; step < 400; ++step)
    ASSERT_GT(cut_rod(slicer, 400, static_cast<float>(step) / 30)[0].fear, 0.99F) << step;
}

TEST(Slices, ComeAtTwoHundredBirdsAndGoOnlyWellBelow) {
  Slicer slicer;
  for (const auto& [count, sliced] :
       {std::pair{199, false}, {200, true}, {150, true}, {149, false}, {199, false}})
    EXPECT_EQ(!cut_rod(slicer, count, 0).empty(), sliced) << count;
}

}  // namespace
}  // namespace flocksong
