// The sound's layers, which add up to the mix, and the stems that they are written to.
#pragma once

#include <string_view>

#include "audio/block.h"

namespace flocksong {

enum SoundLayer : uint8_t { kDrones, kGrains, kReverb, kWings, kSub, kEcho, kSoundLayers };

struct LayerRow {
  std::string_view name;
  SoundLayer among_three;  // The stem that holds it when there are only the first three.
};

constexpr std::array<LayerRow, kSoundLayers> kLayerRows{{
    {"drones", kDrones},
    {"grains", kGrains},
    {"reverb", kReverb},
    {"wings", kDrones},
    {"sub", kDrones},
    {"echo", kReverb},
}};

// Each has a block for each channel of the Panner's bus.
using Layers = std::array<Bus, kSoundLayers>;

enum class StemSet : uint8_t { none, three, all };
constexpr std::array<std::string_view, 2> kStemSetNames{"three", "all"};

// A stem has the name of its first layer.
inline std::span<const LayerRow> stems_of(StemSet set) {
  return std::span(kLayerRows)
      .first(set == StemSet::all ? size_t{kSoundLayers} : (set == StemSet::three ? 3 : 0));
}

}  // namespace flocksong
