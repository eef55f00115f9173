// The low-pass filters through which a recording is read between its samples.
#pragma once

#include <hwy/aligned_allocator.h>

#include <cstdint>

namespace flocksong {

// A sinc in a Kaiser window, for each of a few places between two samples. Its weights are whole numbers,
// because a processor multiplies twice as many of those at once, and reading them is most of the work.
struct SincTable {
  // It passes 0.36 of the rate and stops from 0.5, both divided by `stretch`, which grows with the taps.
  explicit SincTable(int tap_count);

  // The narrowest that stops all that would alias at this step. After the first call it is real-time safe.
  static const SincTable& for_step(double step);

  // To whole vectors, of any width.
  static constexpr int padded(int count) { return (count + 31) / 32 * 32; }

  double stretch;
  int taps;
  int row_size;  // Padded with zeros to whole vectors.
  int phases;
  float unit =
      0;  // What a weight of 1 is stored as. With it, no row's sum over 16-bit sound can pass 32 bits.
  // Two rows for each phase: its weights, and their rise to the next phase's.
  hwy::AlignedFreeUniquePtr<int16_t[]> weights;
};

}  // namespace flocksong
