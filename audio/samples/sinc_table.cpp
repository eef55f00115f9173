#include "audio/samples/sinc_table.h"

#include <numbers>

#include "audio/samples/excerpt.h"

namespace flocksong {
namespace {

constexpr int kTaps = 32;
constexpr double kPhases = 32;  // With a straight line between two, the error is 75 dB down.
constexpr double kCutoff = 0.43;
constexpr double kKaiserBeta = 7;

}  // namespace

SincTable::SincTable(int tap_count)
    : stretch(static_cast<double>(tap_count) / kTaps),
      taps(tap_count),
      row_size(padded(taps)),
      phases(static_cast<int>(std::ceil(kPhases / stretch))),
      weights(hwy::AllocateAligned<float>(static_cast<size_t>(phases + 1) * row_size)) {
  std::fill_n(weights.get(), (phases + 1) * row_size, 0.0F);
  const double band = 2 * kCutoff / stretch;
  const double scale = band / std::cyl_bessel_i(0.0, kKaiserBeta);
  for (int phase = 0; phase <= phases; ++phase) {
    for (int tap = 0; tap < taps; ++tap) {
      const double away = tap + 1 - taps / 2.0 - static_cast<double>(phase) / phases;
      const double inside = std::max(1 - 4 * away * away / (taps * taps), 0.0);
      const double angle = std::numbers::pi * band * away;
      weights[phase * row_size + tap] =
          static_cast<float>(scale * std::cyl_bessel_i(0.0, kKaiserBeta * std::sqrt(inside)) *
                             (angle == 0 ? 1 : std::sin(angle) / angle));
    }
  }
}

const SincTable& SincTable::for_step(double step) {
  static const std::vector<SincTable> tables = [] {
    std::vector<SincTable> all;
    // Each is about an eighth longer than the last, in eights, so that few taps are wasted.
    for (int taps = kTaps; all.empty() || all.back().stretch < kFastestStep;
         taps += 8 * std::max(taps / 64, 1))
      all.emplace_back(taps);
    return all;
  }();
  return *std::find_if(tables.begin(), tables.end() - 1,
                       [&](const SincTable& table) { return table.stretch >= step; });
}

}  // namespace flocksong
