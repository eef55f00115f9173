// Tells, block by block, when something is struck. Real-time safe.
#pragma once

#include "audio/block.h"

namespace flocksong {

// The mean power of a block, and of its steps from sample to sample, which is mostly treble.
struct BlockPower {
  float whole = 0;
  float treble = 0;
  float peak = 0;

  static BlockPower of(const Block& block, float before) {
    BlockPower power;
    for (const float sample : block) {
      power.whole += sample * sample / kBlockSize;
      power.treble += (sample - before) * (sample - before) / kBlockSize;
      power.peak = std::max(power.peak, std::abs(sample));
      before = sample;
    }
    return power;
  }
};

class OnsetFinder {
 public:
  explicit OnsetFinder(int sample_rate) : block_s_(kBlockSize / static_cast<float>(sample_rate)) {}

  // Either band may leap, so that a tap is found over a hum.
  bool hears_onset(const BlockPower& power) {
    constexpr float kClosestS = 0.05F;
    const bool whole = whole_.leaps(power.whole, block_s_);
    const bool treble = treble_.leaps(power.treble, block_s_);
    since_s_ += block_s_;
    if (!(whole || treble) || since_s_ < kClosestS) return false;
    since_s_ = 0;
    return true;
  }

 private:
  // The peak is held, or each cycle of a low note would leap. It is followed late, or a soft attack would
  // not.
  struct Band {
    float held = 0;
    float usual = 0;

    bool leaps(float power, float elapsed_s) {
      const bool leap = power > 4 * usual + 1e-12F;
      held = std::max(power, held * (1 - approach(elapsed_s, 0.05F)));
      usual += (held - usual) * approach(elapsed_s, 0.012F);
      return leap;
    }
  };

  float block_s_;
  float since_s_ = 1;
  Band whole_, treble_;
};

}  // namespace flocksong
