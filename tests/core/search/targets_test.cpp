#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace flocksong {
namespace {

// It is at risk only where scripts/try-arm64 hides AES.
TEST(Targets, TheSortHasTheVectorsThatTheBuildAssumes) {
  EXPECT_NE(hwy::SupportedTargets() & HWY_STATIC_TARGET, 0);
}

}  // namespace
}  // namespace flocksong
