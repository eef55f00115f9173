#include "audio/wings/noise_bands.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "audio/wings/noise_bands.cpp"
#include <hwy/foreach_target.h>

#include "audio/effects/two_pole-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {
namespace {

class BandInFlight {
 public:
  HWY_INLINE BandInFlight(const NoiseBands::Band& band, uint32_t first)
      : filter_(band.poles, first), gain_(load(&band.last_gain[first])) {
    const Floats slope = load(&band.warped_hz[first]);
    const Floats damping = all(band.damping);
    filter_.tune(slope, damping);
    // This much of a white noise's power passes, and ours has a power of a third.
    const Floats passed = slope / (damping * hn::MulAdd(slope, slope + damping, all(1)));
    end_ = load(&band.gain[first]) * hn::Sqrt(all(3) / passed);
    step_ = (end_ - gain_) * all(1.0F / kBlockSize);
  }

  HWY_INLINE Floats next(Floats white) {
    gain_ = gain_ + step_;
    return filter_.next(white).band * gain_;
  }

  HWY_INLINE void keep(NoiseBands::Band& band, uint32_t first) const {
    filter_.keep(band.poles, first);
    store(end_, &band.last_gain[first]);
  }

 private:
  TwoPole filter_;
  Floats gain_;
  Floats end_ = all(0), step_ = all(0);
};

void render_noise_bands(NoiseBands& noises, Frames& out) {
  constexpr hn::RebindToSigned<FloatTag> kSigned;
  auto& bands = noises.bands;
  for (uint32_t first = 0; first < kAbreast; first += kLanes) {
    BandInFlight flying[] = {{bands[0], first}, {bands[1], first}, {bands[2], first}, {bands[3], first}};
    TwoPole top(noises.top, first);
    top.tune(all(noises.warped_top_hz), all(1.4F));
    Indices bits = hn::LoadU(kIndices, &noises.noise_state[first]);
    for (Frame& frame : out) {
      bits = next_noise(bits);
      const Floats white = hn::ConvertTo(kFloats, hn::BitCast(kSigned, bits)) * all(0x1p-31F);
      Floats sum = all(0);
      for (BandInFlight& band : flying) sum = sum + band.next(white);
      store(top.next(sum).low, &frame[first]);
    }
    hn::StoreU(bits, kIndices, &noises.noise_state[first]);
    top.keep(noises.top, first);
    for (size_t band = 0; band < bands.size(); ++band) flying[band].keep(bands[band], first);
  }
}

void skim_noise(NoiseBands& noises) {
  Indices bits[kAbreast / kLanes];
  for (size_t k = 0; k < std::size(bits); ++k) bits[k] = hn::LoadU(kIndices, &noises.noise_state[k * kLanes]);
  for (int i = 0; i < kBlockSize; ++i) {
    for (Indices& each : bits) each = next_noise(each);
  }
  for (size_t k = 0; k < std::size(bits); ++k) hn::StoreU(bits[k], kIndices, &noises.noise_state[k * kLanes]);
}

}  // namespace
}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace flocksong {

HWY_EXPORT(render_noise_bands);
HWY_EXPORT(skim_noise);

void skim(NoiseBands& noises) { HWY_DYNAMIC_DISPATCH(skim_noise)(noises); }

void render(NoiseBands& noises, Frames& out) { HWY_DYNAMIC_DISPATCH(render_noise_bands)(noises, out); }

}  // namespace flocksong
#endif
