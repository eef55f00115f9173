#include "stage/sources/learned_ranges.h"

#include <utility>

#include "audio/block.h"
#include "stage/base/median.h"

namespace flocksong {

std::optional<SourceScale> LearnedRanges::update(float speed) {
  constexpr size_t kRemembered = 30 * kStepsPerSecond / kStepsBetweenUpdates;
  constexpr float kShrinkS = 2;
  if (latest_.low.x > latest_.high.x) return std::nullopt;
  glimpses_.push_back({std::exchange(latest_, {}), speed});
  if (glimpses_.size() > kRemembered) glimpses_.pop_front();

  Box wanted;
  std::vector<double> speeds;
  for (const Glimpse& glimpse : glimpses_) {
    wanted.include(glimpse.box);
    if (glimpse.speed > 0) speeds.push_back(glimpse.speed);
  }
  // It widens at once and narrows gently, so that the panning never jumps.
  const float share = approach(kStepsBetweenUpdates * kStepS, kShrinkS);
  const Box before = scale_.bounds.value_or(wanted);
  scale_.bounds = {glm::mix(before.low, wanted.low, share), glm::mix(before.high, wanted.high, share)};
  scale_.bounds->include(wanted);
  scale_.typical_speed = static_cast<float>(median(std::move(speeds)).value_or(scale_.typical_speed));
  return scale_;
}

}  // namespace flocksong
