// Shares a sound between two neighbouring speakers at constant power.
#pragma once

#include <array>

#include "audio/block.h"
#include "audio/speakers/layout.h"

namespace flocksong {

// A gain for each of Layout::panned(). Voices and grains know nothing else of the speakers.
using Placement = std::array<float, kMostSpeakers>;

// Adds a sound that stands still.
inline void place(const Block& sound, const Placement& placement, std::span<Block> speakers) {
  for (size_t speaker = 0; speaker < speakers.size(); ++speaker) {
    if (placement[speaker] != 0) mix(sound, placement[speaker], placement[speaker], speakers[speaker]);
  }
}

class Panner {
 public:
  explicit Panner(const Layout& layout);

  // From left (0) to right (1), or on a ring in turns. Real-time safe.
  Placement placement(float pan) const;

  // For a sound that has no place.
  Placement everywhere() const;

  bool ring() const { return ring_; }
  size_t size() const { return turns_.size(); }

 private:
  bool ring_;
  std::vector<float> turns_;
};

}  // namespace flocksong
