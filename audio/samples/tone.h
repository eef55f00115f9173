// The filters by which a flock's expression colours a sample. At rest they leave it nearly as it is.
// Real-time safe.
#pragma once

#include "audio/drones/drone.h"

namespace flocksong {

// What is added to the sound, of each of a few bands.
struct Tone {
  // Eight fill a vector. The last four are a voice's width: what one side gains, the other loses.
  enum Band : uint8_t { kLows, kTongue, kSung, kSwell, kFirstSide, kLowSide, kMiddleSide, kHighSide, kBands };
  using PerBand = std::array<float, 16>;  // Whole vectors.

  static Tone of(const Drone::Note& note, const DroneSettings& settings, float sample_rate);
  Tone for_other_side() const;

  // Filters of two states, multiplied out so that a sample waits for the last as little as it can. Each next
  // state, and what is heard, is a sum of the input and the two.
  struct Sum {
    PerBand of_input{}, of_band{}, of_low{};
  };
  Sum band, low, heard;
};

struct ToneFilter {
  Block render(const Block& sound, const Tone& tone);

  Tone::PerBand band{}, low{};
  Tone::Sum heard;  // At the end of the last block.
};

}  // namespace flocksong
