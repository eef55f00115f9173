// A struck body: a few decaying modes and a short burst of noise. Real-time safe.
#pragma once

#include "audio/block.h"
#include "audio/speakers/panner.h"

namespace flocksong {

constexpr int kModes = 4;

struct Mode {
  float turns_per_sample = 0;
  float amplitude = 0;
  float decay_per_sample = 0;  // Of the amplitude's logarithm.
};

struct Blow {
  std::array<Mode, kModes> modes;
  float bend = 0;  // The first mode's change of frequency, in turns per sample per sample.
  float attack_samples = 1;
  float noise = 0;
  float noise_samples = 1;
  uint32_t noise_start = 0;
  Placement placement{};
  float send = 0;
};

// Each mode is a complex number that is turned and shrunk. It is kept for 16 samples in a row, which
// advance together, so the lanes are time and nothing is summed across them. Of the rest of the block only
// the imaginary part is worked out.
struct Resonator {
  static constexpr int kStride = 16;
  static constexpr int kStrides = kBlockSize / kStride;
  struct alignas(64) Phasors {
    std::array<float, kStride> re, im;
  };

  // The sound starts `onset` samples into the next block.
  void strike(const Blow& new_blow, int onset);

  std::array<Phasors, kModes> modes;
  Phasors bending_turn;  // The first mode's, which itself turns by `bend`.
  std::array<std::array<float, kModes>, kStrides> turn_re, turn_im;  // Over one stride, two, and so on.
  float bend_re, bend_im;
  int age;                    // At the start of the next block.
  uint32_t speakers_reached;  // A bit for each, so that a large ring costs no more than a pair.
  Blow blow;
};

// Adds a block of each to the speakers and to the reverb's send.
void render(std::span<Resonator> resonators, std::span<Block> speakers, Block& send);

constexpr uint32_t kStrikeNoiseLength = 4096;
// With a block to spare at its end.
extern const std::array<float, kStrikeNoiseLength + kBlockSize> kStrikeNoise;

}  // namespace flocksong
