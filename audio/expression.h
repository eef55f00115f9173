// The table of mappings: how a flock's measures become the qualities of its voice. Real-time safe.
#pragma once

#include "audio/sound_settings.h"
#include "metrics/observation.h"

namespace flocksong {

// How a source's places, speeds and steps compare with those that the sound expects.
struct SourceScale {
  std::optional<Box> bounds;  // Where tracked animals move. The simulation's spaces need none.
  float typical_speed = 0;    // Of tracked animals, px/s. 0 for the simulation.
  double step_s = 1.0 / kStepsPerSecond;

  // What to multiply a speed by to get a torus bird's.
  float speed_fit() const;
  float usual_speed(Space space) const;
};

// Each runs from 0 to 1, but for a place on a ring, which is in turns.
struct Expression {
  float purity = 0.75F;
  float weight = 0.5F;
  float pan = 0.5F;
  float width = 0.3F;
  float vowel = 0.4F;
  float brightness = 0.5F;
  float swell = 0;
  float flutter = 0;
  float overtone = 0.5F;
  float air = 0.5F;
  float distance = 0.2F;
  float wave = 0.5F;  // Where the braking is, from the flock's rear to its front.

  // Moves a share of the way to `target`. On a ring a place goes the short way round.
  void follow(const Expression& target, float share, bool ring);
};

struct MappingContext {
  Space space = Space::torus;
  SourceScale source_scale;
  bool ring = false;
};

Expression express(const Measures& measures, const Mappings& mappings, const MappingContext& context);

// For an encounter, which has a place and no other measure.
Expression express(Vec3 position, const Mappings& mappings, const MappingContext& context);

}  // namespace flocksong
