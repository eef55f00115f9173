// What each kind of drone is made of, before the flock shapes it.
#pragma once

#include "audio/drones/partials.h"
#include "audio/sound_settings.h"

namespace flocksong {

struct Spectrum {
  PerPartial<float> ratio{};
  PerPartial<float> weight{};
  float formant = 1;  // Times the settings of the same names.
  float breath = 1;
  float beating = 1;
};

// Real-time safe.
const Spectrum& spectrum_of(Timbre timbre);

}  // namespace flocksong
