// A bird in danger rolls to one side and back, and its neighbours copy it. Rolled birds show more wing, so a
// dark band crosses the flock faster than any bird flies.
#pragma once

#include <cstdlib>

#include "core/bird.h"

namespace flocksong {

constexpr int kRollSteps = 30;
constexpr int kRollRestSteps = 60;  // So that a band cannot turn back on itself.
constexpr int kRollNoticedSteps = 4;
// A roll is copied for this long after its last cause. In a ring of birds it would go round for ever.
constexpr int kRollNewsSteps = 8 * kStepsPerSecond;

// Past kRollSteps when it is not rolling.
inline int roll_age(const Bird& bird) { return kRollSteps + kRollRestSteps - std::abs(bird.roll_steps); }

inline int roll_side(const Bird& bird) { return bird.roll_steps < 0 ? -1 : 1; }

// Radians.
inline float roll_angle(const Bird& bird) {
  constexpr float kDeepest = 1.25F;
  if (roll_age(bird) >= kRollSteps) return 0;
  const float done = static_cast<float>(roll_age(bird)) / kRollSteps;
  const float arch = 4 * done * (1 - done);
  return kDeepest * static_cast<float>(roll_side(bird)) * arch * arch;
}

inline bool invites_a_roll(const Bird& bird) {
  return roll_age(bird) >= kRollNoticedSteps && roll_age(bird) < kRollSteps / 2;
}

// Unless it is rolling or resting.
inline void begin_roll(Bird& bird, int side) {
  if (bird.roll_steps == 0) bird.roll_steps = static_cast<int8_t>(side * (kRollSteps + kRollRestSteps));
}

inline void go_on_rolling(Bird& bird) {
  if (bird.roll_steps != 0) bird.roll_steps = static_cast<int8_t>(bird.roll_steps - roll_side(bird));
}

}  // namespace flocksong
