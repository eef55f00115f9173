// What everything passes through. It acts on each layer apart, so that stems still add up to the mix.
// Only the constructor allocates.
#pragma once

#include "audio/effects/drive.h"
#include "audio/effects/filter.h"
#include "audio/layers.h"

namespace flocksong {

class Inserts {
 public:
  Inserts(float sample_rate, size_t speakers)
      : sample_rate_(sample_rate), strips_((kSoundLayers * speakers + kAbreast - 1) / kAbreast) {}

  void render(const SoundSettings& settings, Layers& layers);
  void silence() { std::ranges::fill(strips_, Strip{}); }

 private:
  // For sixteen of the layers' channels.
  struct Strip {
    Drive drive;
    Filter filter;
  };

  float sample_rate_;
  std::vector<Strip> strips_;
};

}  // namespace flocksong
