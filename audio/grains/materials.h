// What a grain can be struck on. Real-time safe.
#pragma once

#include <string_view>

#include "audio/grains/resonator.h"
#include "audio/sound_settings.h"

namespace flocksong {

struct MaterialRow {
  std::string_view name;
  std::array<float, kModes> ratios;
  std::array<float, kModes> amplitudes;
  std::array<float, kModes> decays;  // Each mode's ring time over the first's.
  float ring_s;                      // At 1 kHz.
  float bend = 0;                    // The first mode's rise over its ring time, as a share of its pitch.
  float attack_ms;
  float noise;
};

// By Material.
std::span<const MaterialRow> materials();

inline const MaterialRow& row_of(Material material) { return materials()[static_cast<size_t>(material)]; }

// How long the material rings at this pitch.
float ring_time_s(Material material, float hz);

}  // namespace flocksong
