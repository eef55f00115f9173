#include "audio/resampling/filtered_copy.h"

#include "audio/resampling/long_filter.h"

namespace flocksong {
namespace {

// The short filter's taps before the place that it reads.
constexpr int kTapsBefore = short_filter::kTaps / 2 - 1;

// Twice as steep as the filters that are read in real time, since half an octave of band may be lost already.
const std::vector<SincTable>& tables_for_copies() {
  static const std::vector<SincTable> tables = [] {
    std::vector<SincTable> all;
    all.reserve(FilteredCopy::kFastestSteps.size());
    for (const double fastest : FilteredCopy::kFastestSteps)
      all.emplace_back(SincTable::padded(static_cast<int>(64 * fastest)), fastest);
    return all;
  }();
  return tables;
}

}  // namespace

FilteredCopy::FilteredCopy(double fastest_step, size_t length)
    : density_(short_filter::kFastestStep / fastest_step), length_(static_cast<double>(length)) {}

std::vector<FilteredCopy> FilteredCopy::all_of(std::span<const float> sound, const std::stop_token& stop) {
  std::vector<FilteredCopy> copies;
  for (const SincTable& table : tables_for_copies()) {
    FilteredCopy copy(table.fastest_step, sound.size());
    // A reader looks one block ahead.
    const size_t pages =
        (static_cast<size_t>(copy.length_ * copy.density_) + short_filter::kReach) / Page::kOwn + 1;
    copy.pages_.reserve(pages);
    while (copy.pages_.size() < pages) {
      if (stop.stop_requested()) return {};
      copy.add_page(sound, table);
    }
    copies.push_back(std::move(copy));
  }
  return copies;
}

void FilteredCopy::add_page(std::span<const float> sound, const SincTable& table) {
  using short_filter::kEmphasis;
  constexpr int kSide = kEmphasis.size();
  std::array<float, (Page::kSize + 2 * kSide + kBlockSize - 1) / kBlockSize * kBlockSize> filtered{};
  const int64_t first = std::ssize(pages_) * Page::kOwn - kTapsBefore - kSide;
  for (int i = 0; i < std::ssize(filtered); i += kBlockSize) {
    const Passage passage(table, static_cast<double>(first + i) / density_, 1 / density_);
    if (passage.first >= 0 && passage.first + passage.length <= std::ssize(sound))
      std::ranges::copy(read_passage(&sound[passage.first], passage), &filtered[i]);
  }

  std::array<float, Page::kSize> emphasized;
  for (int i = 0; i < Page::kSize; ++i) {
    const float* middle = &filtered[i + kSide];
    float sum = *middle;
    for (int away = 1; away <= kSide; ++away)
      sum += kEmphasis[away - 1] * (middle[-away] + middle[away] - 2 * *middle);
    emphasized[i] = sum;
  }

  Page& page = pages_.emplace_back();
  page.gain = narrow(emphasized, page.samples.data()) / short_filter::kUnit;
}

}  // namespace flocksong
