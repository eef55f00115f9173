// Brings third-order ambisonics to two ears, with no delay of its own. Only the constructor allocates.
//
// Each filter is cut into parts of a block's length, and each part meets the block that long ago as a product
// of spectra. The sixteen harmonics go abreast.
#pragma once

#include "audio/effects/abreast.h"
#include "audio/speakers/head.h"

namespace flocksong {

class Binaural {
 public:
  Binaural(const Head& head, int sample_rate);

  std::array<Block, kEars> render(std::span<const Block> harmonics);

  struct Bin {
    Frame re{}, im{};
  };
  using Bins = std::array<Bin, kBlockSize>;

 private:
  std::array<std::vector<Bins>, kEars> parts_;  // The earliest first.
  std::vector<Bins> heard_;                     // A ring, in which the one before lies after.
  size_t newest_ = 0;
  std::array<Block, kEars> tails_{};  // What spills into the next block.
};

}  // namespace flocksong
