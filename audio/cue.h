// An observation thinned to a fixed size, which can cross to the audio thread without an allocation.
#pragma once

#include <array>
#include <span>

#include "metrics/observation.h"

namespace flocksong {

constexpr size_t kCueFlocks = 24;
constexpr size_t kCueEncounters = 32;

struct Cue {
  double time_s = 0;
  Space space = Space::torus;
  Measures swarm;
  FixedVector<Flock, kCueFlocks> flocks;
  FixedVector<Encounter, kCueEncounters> encounters;
  int encounter_count = 0;  // Before thinning.
  bool saturated = false;
  std::optional<Vec3> hawk;
  std::optional<Vec3> rider;
  Visitors visitors;
  float visitor_motion = 0;
};

// Keeps the largest flocks that can sound, and encounters evenly through the step.
// thin(widen(cue)) is the same cue.
Cue thin(const Observation& observation);
Observation widen(const Cue& cue);

}  // namespace flocksong
