// The filters by which a flock's expression colours a sample. At rest they leave it nearly as it is.
// Real-time safe.
#pragma once

#include "audio/drones/drone.h"

namespace flocksong {

// What is added to the sound, of each of a few bands.
struct Tone {
  // The last four are a voice's width: what one side gains, the other loses.
  enum Band : uint8_t {
    kDirect,
    kBody,
    kBelowTreble,
    kTongue,
    kSung,
    kSwell,
    kFirstSide,
    kLowSide,
    kMiddleSide,
    kHighSide,
    kBands
  };
  using PerBand = std::array<float, 16>;  // Whole vectors.

  static Tone of(const Drone::Note& note, const DroneSettings& settings, float sample_rate);
  Tone for_other_side() const;

  // State-variable filters, multiplied out so that a sample waits for the last as little as it can. Each of
  // the three is a sum of the input and the two states.
  struct Sum {
    PerBand of_input{}, of_band{}, of_low{};
  };
  Sum band, low, out;
  PerBand gain{};
};

struct ToneFilter {
  Block render(const Block& sound, const Tone& tone);

  Tone::PerBand band{}, low{}, gain{};
};

}  // namespace flocksong
