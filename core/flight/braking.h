// A crowded bird slows down, which is what lets waves run through a flock.
#pragma once

#include "core/bird.h"
#include "core/flight_settings.h"

namespace flocksong {

constexpr uint8_t kKickSteps = 18;
constexpr float kKickAhead = 0.4F;  // In the sky, how far ahead of the middle a kick lands, in flock radii.

// What to multiply a bird's speed by, once that has been clamped. Exactly 1 at strength 0.
inline float braking_factor(const BrakingSettings& settings, float nearest_px) {
  const float penetration = std::max(0.0F, 1 - nearest_px / settings.personal_space_px);
  return std::max(0.01F, 1 - settings.strength * (1 + settings.overshoot) * penetration);
}

// How far a bird that has just braked may pass its usual top speed.
inline float rebound_boost(const BrakingSettings& settings, const Bird& bird) {
  return 1 + 0.5F * settings.overshoot * bird.rebound;
}

// One step of its braking, or of a kick. Returns the share of its speed that it keeps.
inline float brake(Bird& bird, const BrakingSettings& settings, float nearest_px) {
  constexpr float kKickFactor = 0.4F;
  constexpr float kNoticeable = 0.9F;
  constexpr float kReboundFade = 0.96F;
  float factor = braking_factor(settings, nearest_px);
  if (bird.kick_steps > 0) {
    --bird.kick_steps;
    factor = std::min(factor, kKickFactor);
  }
  bird.braking = factor < kNoticeable;
  bird.rebound = std::max({bird.rebound * kReboundFade - 1e-4F, 1 - factor, 0.0F});
  return factor;
}

}  // namespace flocksong
