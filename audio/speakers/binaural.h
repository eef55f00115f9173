// Brings third-order ambisonics to two ears. Only the constructor allocates.
#pragma once

#include "audio/block.h"
#include "audio/speakers/head.h"

namespace flocksong {

class Binaural {
 public:
  Binaural(const Head& head, int sample_rate);

  std::array<Block, kEars> render(std::span<const Block> harmonics);

  struct Path {
    std::array<std::vector<float>, kEars> filters;  // The last tap first.
    std::vector<float> heard;                       // As far back as they reach, and then this block.
  };

 private:
  std::array<Path, kSphericalHarmonics> paths_;
};

}  // namespace flocksong
