// The reverb's inner loops. Real-time safe.
#pragma once

#include "audio/block.h"

namespace flocksong {

// Reads a block between samples: sample i comes from `from` at i plus an offset that slides from `first`
// to `last`. Offsets lie in [0, 2].
void read_sliding(const float* from, float first, float last, float gain, Block& to);

// Mixes every line into every other, keeping their power.
void hadamard(std::span<Block, 16> lines);

}  // namespace flocksong
