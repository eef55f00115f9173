// Reads a sound that was prepared for it, through six taps. Real-time safe.
//
// So short a filter is clean only if the sound has nothing above 0.354 of its rate, and it dulls what there
// is. So the sound is filtered and emphasized beforehand. `scripts/short-filter` works out the numbers.
#pragma once

#include <numbers>

#include "audio/block.h"

namespace flocksong::short_filter {

// Of the sound, for each sample that is played. At this step the band just fills what is played.
constexpr double kFastestStep = std::numbers::sqrt2;
constexpr int kTaps = 6;
// One block reads no more than this, with the rest of its last vector.
constexpr int kReach = 128;

// Each is the weight of how far the two samples at that distance differ from the middle one.
inline constexpr std::array kEmphasis{-3.1995390F, 1.6856648F, -0.8053459F, 0.3464929F,
                                      -0.1300607F, 0.0402848F, -0.0092634F, 0.0012042F};

// Each of the first three taps is a polynomial, in a place that runs from -1 to 1 between two samples. The
// others mirror them.
constexpr int16_t kTerms[kTaps / 2][5] = {
    {185, -512, 557, -293, 65}, {6428, -7153, 2413, 132, -212}, {25887, -8486, -2968, 1077, 146}};
constexpr float kUnit = 65000;  // What a weight of 1 is stored as.

// Places are counted in 2^-24 of a sample, so the top byte of 32 bits is the whole part.
constexpr uint32_t kOneSample = 1U << 24U;

// Where one block is read.
struct Reading {
  const int16_t* sound;  // The first tap of its first sample.
  uint32_t start;        // Of the way from the third tap to the fourth.
  uint32_t pace;
  float gain;  // What brings the sums back to the sound's level.
};

}  // namespace flocksong::short_filter
