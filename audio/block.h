// Sound is made in small fixed blocks whatever the device asks for, so a buffer size cannot change it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "audio/clocks.h"

namespace flocksong {

constexpr int kBlockSize = 64;
constexpr SampleTime kBlockTime{kBlockSize};

struct alignas(64) Block : std::array<float, kBlockSize> {};

// A block for each channel.
using Bus = std::vector<Block>;

// The bottom of every level control.
constexpr float kSilenceDb = -60;

inline float amplitude(float db) { return std::exp2(db / 6.0206F); }

// Like amplitude, but it reaches 0, without a step, at the bottom of the control.
inline float level_gain(float db) { return amplitude(db) * std::clamp((db - kSilenceDb) / 6, 0.0F, 1.0F); }

// The share of the way to its target that a one-pole smoother covers in `elapsed_s`.
inline float approach(float elapsed_s, float time_constant_s) {
  return elapsed_s / (time_constant_s + elapsed_s);
}

inline float smoothstep(float x) { return x * x * (3 - 2 * x); }

// Adds `from` to `to` with a gain that runs from `first` to `last` over the block.
void mix(const Block& from, float first, float last, Block& to);
void mix(const Block& from, float gain, Block& to);

// Multiplies it by a gain that runs from `first` to `last`.
void scale(Block& sound, float first, float last);

bool finite(const Block& block);

inline bool finite(std::span<const Block> bus) {
  return std::all_of(bus.begin(), bus.end(), [](const Block& block) { return finite(block); });
}

inline void clear(std::span<Block> bus) { std::fill(bus.begin(), bus.end(), Block{}); }

// A gain that remembers where it was, so that every change is a ramp.
class Ramp {
 public:
  void mix(const Block& from, float gain, Block& to) {
    if (gain != 0 || last_ != 0) flocksong::mix(from, last_, gain, to);
    last_ = gain;
  }

 private:
  float last_ = 0;
};

}  // namespace flocksong
