// The safety net: no sample passes the ceiling. Only the constructor allocates.
//
// It looks half a block ahead, and turns all channels down together so that nothing shifts in place.
#pragma once

#include "audio/block.h"

namespace flocksong {

// Below -1 dB, to leave room for peaks between samples.
constexpr float kDefaultCeilingDb = -1.5F;

class Limiter {
 public:
  static constexpr int kLookahead = kBlockSize / 2;

  Limiter(float sample_rate, size_t channels);

  void render(std::span<Block> channels, float ceiling);
  // Gives a stem the delay and the gain that `leader` has just given to the mix.
  void follow(const Limiter& leader, std::span<Block> channels);

  // Of the last block that came in, once turned down.
  float peak() const { return peak_; }
  float gain() const { return gains_.back(); }

 private:
  void apply(std::span<Block> channels);

  float release_;
  float peak_ = 0;
  float allowed_ = 1;                    // For the samples that are waiting.
  std::array<float, 3> gains_{1, 1, 1};  // At the start, the middle and the end of the block.
  std::vector<std::array<float, kLookahead>> waiting_;
};

}  // namespace flocksong
