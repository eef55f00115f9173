// Fear passes from bird to bird as a band.
//
// A frightened bird listens a moment longer, and is then deaf until its neighbours have been calm for a
// second. A fixed second of deafness is not enough: fear would circle for as long as a chase lasts.
#pragma once

#include "core/bird.h"
#include "core/flight_settings.h"

namespace flocksong {

constexpr float kContagiousFear = 0.3F;
constexpr uint8_t kListeningSteps = 12;
constexpr uint8_t kDeafSteps = 60;
// An alarm is passed on for this long after its last cause. The parts of a torn flock would otherwise go on
// frightening each other as they rejoin.
constexpr int kAlarmNewsSteps = 165;

inline void frighten(Bird& bird) {
  bird.fear = 1;
  bird.alarm_steps = kListeningSteps + kDeafSteps;
}

// One step, given the highest fear among the bird's neighbours.
inline void feel_fear(Bird& bird, const FearSettings& settings, float highest_near) {
  constexpr float kFallPerSecond = 2;
  if (bird.escape > 0) {
    frighten(bird);
    return;
  }
  const bool deaf = bird.alarm_steps > 0 && bird.alarm_steps <= kDeafSteps;
  bird.fear = std::max(0.0F, bird.fear - kFallPerSecond * kStepS);
  if (!deaf && highest_near > kContagiousFear) {
    bird.fear = std::min(1.0F, bird.fear + settings.contagion * highest_near);
  }
  if (deaf && highest_near > kContagiousFear) {
    bird.alarm_steps = kDeafSteps;
  } else if (bird.alarm_steps > 0) {
    --bird.alarm_steps;
  } else if (bird.fear > kContagiousFear) {
    bird.alarm_steps = kListeningSteps + kDeafSteps;
  }
}

inline float fear_boost(const FearSettings& settings, const Bird& bird) {
  return 1 + bird.fear * settings.speed_percent / 100;
}

}  // namespace flocksong
