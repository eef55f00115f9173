// The low-pass filters through which a recording is read between its samples.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>

namespace flocksong {

// Of a recording, for each sample that is played.
constexpr double kFastestStep = 64;

// A sinc in a Kaiser window, for each of a few places between two samples. Its weights are whole numbers,
// because a processor multiplies twice as many of those at once, and reading them is most of the work.
struct SincTable {
  // It stops all that would alias at steps up to `fastest`, from 0.5 / `fastest` of the rate. It passes what
  // lies 4.5 / `tap_count` below that.
  SincTable(int tap_count, double fastest);

  // The shortest that serves this step. After the first call it is real-time safe.
  static const SincTable& for_step(double step);

  // To whole vectors, of any width.
  static constexpr int padded(int count) { return (count + 31) / 32 * 32; }

  double fastest_step;
  int taps;
  int row_size;  // Padded with zeros to whole vectors.
  int phases;
  // What a weight of 1 is stored as. With it, no row's sum over 16-bit sound can pass 32 bits.
  float unit = 0;
  // Two rows for each phase: its weights, and their rise to the next phase's.
  hwy::AlignedFreeUniquePtr<int16_t[]> weights;
};

}  // namespace flocksong
