// How much of a sound each channel gets. Voices and grains know nothing else of the speakers.
#pragma once

#include "audio/block.h"
#include "audio/speakers/layout.h"

namespace flocksong {

// A gain for each channel of the Panner's bus, and zeros after those.
using Placement = std::array<float, kMostSpeakers>;

// Adds a sound that moves during the block.
inline void place(const Block& sound, const Placement& from, const Placement& to, std::span<Block> speakers) {
  for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    if (from[speaker] != 0 || to[speaker] != 0) mix(sound, from[speaker], to[speaker], speakers[speaker]);
  }
}

// Adds one that stands still.
inline void place(const Block& sound, const Placement& placement, std::span<Block> speakers) {
  place(sound, placement, placement, speakers);
}

}  // namespace flocksong
