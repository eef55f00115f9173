// Saturation for sixteen channels, which does not alias. Real-time safe.
//
// The curve is x / √(1 + x²). It runs at twice the rate, and each sample is the curve's mean since the last,
// which leaves little above the doubled rate to fold back.
#pragma once

#include "audio/effects/abreast.h"

namespace flocksong {

class Drive {
 public:
  static constexpr size_t kAllPasses = 8;

  // At the end of a block.
  struct Curve {
    float gain = 0;
    float make_up = 1;
    float heard = 0;  // The change of rate shifts phases, so it is faded in and out.
  };
  // Two chains of all-passes, whose stages alternate. Each stage's output is the next one's input.
  using Chains = std::array<Frame, kAllPasses + 2>;
  struct Memory {
    Chains up{}, down{};
    Frame last{};
  };

  bool is_needed(float amount) const { return amount > 0 || curve_.heard > 0; }
  // `amount` is from 0 to 1. When `linked`, all are held down as the first is, which keeps their ratios.
  void render(float amount, float elapsed_s, Frames& frames, bool linked = false);

 private:
  Curve curve_;
  float unused_s_ = 0;
  Memory memory_;
};

}  // namespace flocksong
