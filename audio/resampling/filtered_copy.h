// A sound that is filtered beforehand for half an octave of speeds, so that the short filter can read it.
#pragma once

#include <stop_token>

#include "audio/resampling/short_filter.h"
#include "audio/resampling/sinc_table.h"

namespace flocksong {

class FilteredCopy {
 public:
  // Each copy serves every step up to its own. Far below that, it is duller than it need be.
  static constexpr double kHalfOctave = std::numbers::sqrt2;
  static constexpr std::array kFastestSteps{1.0, kHalfOctave,     2.0, 2 * kHalfOctave,
                                            4.0, 4 * kHalfOctave, 8.0};

  // One for each of those. None if it is stopped.
  static std::vector<FilteredCopy> all_of(std::span<const float> sound, const std::stop_token& stop = {});

  // Positions and steps are in the original's samples.
  bool holds(double position) const { return position >= 0 && position < length_; }
  // Of a position that it holds. Real-time safe.
  short_filter::Reading reading_at(double position, double step) const;

 private:
  // Each has a level of its own. They overlap by all that a block reads.
  struct Page {
    static constexpr int kSize = 1024;
    static constexpr int kOwn = kSize - short_filter::kReach;

    float gain;  // As a Reading has it.
    std::array<int16_t, kSize> samples;
  };

  FilteredCopy(double fastest_step, size_t length);
  void add_page(std::span<const float> sound, const SincTable& table);

  double density_;  // Its samples, for each of the original's.
  double length_;   // Of the original.
  std::vector<Page> pages_;
};

inline short_filter::Reading FilteredCopy::reading_at(double position, double step) const {
  using short_filter::kOneSample;
  const double scale = density_ * kOneSample;
  const auto place = static_cast<uint64_t>(static_cast<int64_t>(position * scale));
  const auto pace = static_cast<uint32_t>(step * scale);

  // There are too many readers for the processor to foresee what each reads next.
  const uint64_t next = (place + uint64_t{pace} * kBlockSize) / kOneSample;
  const Page& next_page = pages_[next / Page::kOwn];
  __builtin_prefetch(&next_page.gain);
  for (int ahead = 0; ahead < short_filter::kReach; ahead += 32)
    __builtin_prefetch(&next_page.samples[next % Page::kOwn + ahead]);

  const uint64_t whole = place / kOneSample;
  const Page& page = pages_[whole / Page::kOwn];
  return {&page.samples[whole % Page::kOwn], static_cast<uint32_t>(place % kOneSample), pace, page.gain};
}

}  // namespace flocksong
