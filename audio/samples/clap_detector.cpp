#include "audio/samples/clap_detector.h"

#include "core/space.h"

namespace flocksong {
namespace {

constexpr float kWindowS = 0.25F;
constexpr float kFaintest = 1e-9F;    // A power that counts as none.
constexpr float kRoomDbASecond = 20;  // A hall that rings for three seconds.
constexpr float kJudgedS = 0.06F;
constexpr float kClosestClapsS = 0.3F;

float power_ratio(float db) { return amplitude(2 * db); }

}  // namespace

ClapDetector::ClapDetector(int sample_rate)
    : block_s_(kBlockSize / static_cast<float>(sample_rate)),
      low_share_(approach(block_s_ / kBlockSize, 1 / (kTau * 700))),
      high_share_(approach(block_s_ / kBlockSize, 1 / (kTau * 2500))) {}

ClapDetector::Powers ClapDetector::Meter::hear(const Block& block, const ClapDetector& tuning) {
  Powers sums{};
  auto state = poles;
  for (float sample : block) {
    sample -= state[0] += (sample - state[0]) * tuning.low_share_;
    sample -= state[1] += (sample - state[1]) * tuning.low_share_;
    const float middle = state[2] += (sample - state[2]) * tuning.high_share_;
    sample -= middle;
    sample -= state[3] += (sample - state[3]) * tuning.high_share_;
    sample -= state[4] += (sample - state[4]) * tuning.high_share_;
    sums[0] += middle * middle / kBlockSize;
    sums[1] += sample * sample / kBlockSize;
  }
  poles = state;
  for (size_t band = 0; band < kBands; ++band)
    powers[band] += (sums[band] - powers[band]) * approach(tuning.block_s_, 0.004F);
  return powers;
}

// A high rank and not the highest, which would be the claps themselves.
void ClapDetector::Coupling::learn(float ratio) {
  constexpr size_t kEnough = 8;
  lately[count++ % lately.size()] = ratio;
  if (count < kEnough) return;
  auto ranked = lately;
  const auto known = std::span(ranked).first(std::min(count, ranked.size()));
  const auto rank = known.begin() + std::ssize(known) * 3 / 4;
  std::ranges::nth_element(known, rank);
  usual = *rank;
}

void ClapDetector::end_window() {
  for (size_t band = 0; band < kBands; ++band) {
    if (ringing_[band] > kFaintest) couplings_[band].learn(heard_peak_[band] / ringing_[band]);
  }
  heard_peak_ = {};
  std::shift_right(played_peaks_.begin(), played_peaks_.end(), 1);
  played_peaks_[0] = {};
}

bool ClapDetector::hears_clap(const Block& microphone, std::span<const Block> output, float margin_db) {
  Block clean;
  std::ranges::transform(microphone, clean.begin(),
                         [](float x) { return std::isfinite(x) ? std::clamp(x, -1.0F, 1.0F) : 0; });
  const Powers heard = heard_.hear(clean, *this);
  Powers played{};
  for (size_t meter = 0; meter < std::min(played_.size(), output.size()); ++meter) {
    Block sum{};
    for (size_t channel = meter; channel < output.size(); channel += played_.size())
      mix(output[channel], 1, sum);
    std::ranges::transform(played, played_[meter].hear(sum, *this), played.begin(), std::plus());
  }

  bool leaps = true;
  for (size_t band = 0; band < kBands; ++band) {
    played_peaks_[0][band] = std::max(played_peaks_[0][band], played[band]);
    ringing_[band] *= power_ratio(-kRoomDbASecond * block_s_);
    for (const Powers& peaks : played_peaks_) ringing_[band] = std::max(ringing_[band], peaks[band]);
    const float ours = ringing_[band] > kFaintest ? couplings_[band].usual * ringing_[band] : 0;
    leaps &= heard[band] > power_ratio(margin_db) * std::max(ours, 4 * background_[band] + kFaintest);
    heard_peak_[band] = std::max(heard_peak_[band], heard[band]);
    background_[band] +=
        (heard[band] - background_[band]) * approach(block_s_, heard[band] > background_[band] ? 1 : 0.05F);
  }
  in_window_s_ += block_s_;
  if (in_window_s_ > kWindowS) {
    in_window_s_ = 0;
    end_window();
  }

  // A voice or a chair may start as suddenly, but does not die away.
  since_leap_s_ += block_s_;
  const float power = heard[0] + heard[1];
  if (leaps && since_leap_s_ > kClosestClapsS) {
    since_leap_s_ = 0;
    leap_peak_ = power;
  }
  if (!leap_peak_) return false;
  const float peak = std::max(*leap_peak_, power);
  leap_peak_ = since_leap_s_ < kJudgedS ? std::optional(peak) : std::nullopt;
  return !leap_peak_ && power < peak / 5;
}

}  // namespace flocksong
