// The low-pass filters through which a recording is read between its samples.
#pragma once

#include <hwy/aligned_allocator.h>

namespace flocksong {

// A sinc in a Kaiser window, for each of a few places between two samples.
struct SincTable {
  // It passes 0.36 of the rate and stops from 0.5, both divided by `stretch`, which grows with the taps.
  explicit SincTable(int tap_count);

  // The narrowest that stops all that would alias at this step. After the first call it is real-time safe.
  static const SincTable& for_step(double step);

  // To whole vectors, of any width.
  static constexpr int padded(int tap_count) { return (tap_count + 15) / 16 * 16; }

  double stretch;
  int taps;
  int row_size;  // Padded with zeros to whole vectors.
  int phases;
  // A row for each phase, and one more for the next sample.
  hwy::AlignedFreeUniquePtr<float[]> weights;
};

}  // namespace flocksong
