// A high cut and a low cut, for sixteen channels. Real-time safe.
#pragma once

#include "audio/effects/abreast.h"
#include "audio/sound_settings.h"

namespace flocksong {

class Filter {
 public:
  // One cut at the end of a block. It is swept there from where the last block left it.
  struct Cut {
    float warped_hz = 0;
    float damping = 1;
    float heard = 0;  // It fades out toward the end of its knob, where the sound passes untouched.
  };
  struct Cuts {
    Cut high, low;

    static Cuts of(const FilterSettings& settings, float sample_rate);
  };

  bool is_needed(const Cuts& cuts) const {
    return cuts.high.heard + cuts.low.heard + last_.high.heard + last_.low.heard > 0;
  }
  void render(const Cuts& cuts, Frames& frames);

 private:
  Cuts last_;
  Poles high_, low_;
};

}  // namespace flocksong
