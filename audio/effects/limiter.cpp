#include "audio/effects/limiter.h"

#include <bit>

namespace flocksong {
namespace {

float peak_of(std::span<const Block> channels, int first) {
  // Sizes compare as their bits do, and the compiler may reorder a maximum of integers.
  int32_t peak = 0;
  for (const Block& channel : channels) {
    for (int i = first; i < first + Limiter::kLookahead; ++i)
      peak = std::max(peak, std::bit_cast<int32_t>(std::abs(channel[i])));
  }
  return std::bit_cast<float>(peak);
}

}  // namespace

Limiter::Limiter(float sample_rate, size_t channels)
    : release_(approach(kLookahead / sample_rate, 0.4F)), waiting_(channels) {}

void Limiter::render(std::span<Block> channels, float ceiling) {
  gains_[0] = gains_[2];
  peak_ = 0;
  for (int half = 0; half < 2; ++half) {
    const float peak = peak_of(channels, half * kLookahead);
    peak_ = std::max(peak_, std::min(peak, ceiling));
    // Both ends of a half's ramp are low enough for its peak, so all of the ramp is.
    const float allowed = std::min(1.0F, 0.9999F * ceiling / std::max(peak, 1e-9F));
    const float released = gains_[half] + (1.0001F - gains_[half]) * release_ + 1e-7F;
    gains_[half + 1] = std::min({released, allowed_, allowed});
    allowed_ = allowed;
  }
  apply(channels);
}

void Limiter::follow(const Limiter& leader, std::span<Block> channels) {
  gains_ = leader.gains_;
  apply(channels);
}

void Limiter::apply(std::span<Block> channels) {
  const float early_slope = (gains_[1] - gains_[0]) / kLookahead;
  const float late_slope = (gains_[2] - gains_[1]) / kLookahead;
  for (size_t c = 0; c < channels.size(); ++c) {
    const Block in = channels[c];
    for (int i = 0; i < kLookahead; ++i) {
      channels[c][i] = waiting_[c][i] * (gains_[0] + early_slope * static_cast<float>(i));
      channels[c][i + kLookahead] = in[i] * (gains_[1] + late_slope * static_cast<float>(i));
    }
    std::copy_n(&in[kLookahead], kLookahead, waiting_[c].begin());
  }
}

}  // namespace flocksong
