// How a flock's measures become the qualities of its voice. Real-time safe.
#pragma once

#include "audio/mapping/mapping_context.h"
#include "audio/sound_settings.h"

namespace flocksong {

// Each runs from 0 to 1, but for a place on a ring, which is in turns, and an elevation, in radians.
struct Expression {
  float purity = 0.75F;
  float weight = 0.5F;
  float pan = 0.5F;
  float elevation = 0;
  float width = 0.3F;
  float vowel = 0.4F;
  float brightness = 0.5F;
  float swell = 0;
  float flutter = 0;
  float overtone = 0.5F;
  float air = 0.5F;
  float distance = 0.2F;
  float wave = 0.5F;  // Where the braking is, from the flock's rear to its front.

  // Inside a large flock.
  struct Slice {
    float offset = 0;   // From the flock's own place.
    float rise = 0;     // From its elevation.
    float weight = 1;   // Its density against the flock's.
    float stirred = 0;  // By fear, braking or a steep bank.
  };
  std::array<Slice, kSlices> slices;
  float sliced = 0;  // 1 if it has them.

  // Moves a share of the way to `target`. On a ring a place goes the short way round.
  void follow(const Expression& target, float share, bool ring);
};

// Without `lately`, nothing is changing.
Expression express(const Measures& measures, const Mappings& mappings, const MappingContext& context,
                   const Traits* lately = nullptr);

Expression express(const Flock& flock, const Mappings& mappings, const MappingContext& context,
                   const Traits* lately = nullptr);

// For an encounter, which has a place and no other measure. Only its direction, air and distance are set.
Expression express(Vec3 position, const Mappings& mappings, const MappingContext& context);

}  // namespace flocksong
