// The pitches that a piece may use, as steps above degree 0.
#pragma once

#include <span>
#include <string_view>

#include "audio/cue.h"

namespace flocksong {

constexpr size_t kMostDegrees = 512;
constexpr size_t kKeys = 128;

// As in a Scala file: degree 0 is left out, and the last degree is the interval at which all repeat.
struct Scale {
  FixedVector<float, kMostDegrees> cents;
  // From a keyboard map: each key's pitch, or 0 for one that plays nothing. Empty if there is no map.
  FixedVector<float, kKeys> key_hz;

  double period_octaves() const { return cents[cents.size() - 1] / 1200.0; }
  // For a degree below the size.
  double octaves(size_t degree) const { return degree == 0 ? 0 : cents[degree - 1] / 1200.0; }
  bool operator==(const Scale& other) const;
};

struct NamedScale {
  std::string_view name;
  Scale scale;
};

// The first is the default.
std::span<const NamedScale> built_in_scales();

}  // namespace flocksong
