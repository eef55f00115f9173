// What each kind of drone is made of, before the flock shapes it. Real-time safe.
#pragma once

#include <string_view>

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

struct TimbreRow {
  std::string_view name;
  Spectrum spectrum;
};

// By Timbre.
std::span<const TimbreRow> timbres();

inline const Spectrum& spectrum_of(Timbre timbre) { return timbres()[static_cast<size_t>(timbre)].spectrum; }

}  // namespace flocksong
