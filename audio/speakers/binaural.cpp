#include "audio/speakers/binaural.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/speakers/binaural.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

// The filters are too short for a transform to pay, and this adds no delay.
void convolve(const Binaural::Path& path, std::array<Block, kEars>& ears) {
  constexpr size_t kTogether = 4;  // Sums in flight for each ear, since each waits for its last.
  for (size_t first = 0; first < kBlockSize; first += kTogether * kLanes) {
    Floats sums[kEars][kTogether];
    for (size_t k = 0; k < kTogether; ++k) {
      for (size_t ear = 0; ear < kEars; ++ear) sums[ear][k] = load(&ears[ear][first + k * kLanes]);
    }
    for (size_t tap = 0; tap < path.filters[0].size(); ++tap) {
      for (size_t k = 0; k < kTogether; ++k) {
        const Floats sound = load(&path.heard[first + k * kLanes + tap]);
        for (size_t ear = 0; ear < kEars; ++ear)
          sums[ear][k] = hn::MulAdd(sound, all(path.filters[ear][tap]), sums[ear][k]);
      }
    }
    for (size_t k = 0; k < kTogether; ++k) {
      for (size_t ear = 0; ear < kEars; ++ear) store(sums[ear][k], &ears[ear][first + k * kLanes]);
    }
  }
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(convolve);

Binaural::Binaural(const Head& head, int sample_rate) {
  for (size_t harmonic = 0; harmonic < kSphericalHarmonics; ++harmonic) {
    Path& path = paths_[harmonic];
    for (size_t ear = 0; ear < kEars; ++ear) {
      path.filters[ear] = head.filter(ear, harmonic, sample_rate);
      std::ranges::reverse(path.filters[ear]);
    }
    path.heard.resize(path.filters[0].size() - 1 + kBlockSize);
  }
}

std::array<Block, kEars> Binaural::render(std::span<const Block> harmonics) {
  std::array<Block, kEars> ears{};
  for (size_t harmonic = 0; harmonic < kSphericalHarmonics; ++harmonic) {
    std::vector<float>& heard = paths_[harmonic].heard;
    std::ranges::copy(harmonics[harmonic], std::shift_left(heard.begin(), heard.end(), kBlockSize));
    HWY_DYNAMIC_DISPATCH(convolve)(paths_[harmonic], ears);
  }
  return ears;
}

}  // namespace flocksong
#endif
