// A state-variable filter with trapezoidal integrators, which stays stable however fast it is swept.
// Highway includes this once for each instruction set.
#if defined(FLOCKSONG_AUDIO_EFFECTS_TWO_POLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_AUDIO_EFFECTS_TWO_POLE_INL_H
#undef FLOCKSONG_AUDIO_EFFECTS_TWO_POLE_INL_H
#else
#define FLOCKSONG_AUDIO_EFFECTS_TWO_POLE_INL_H
#endif

#include "audio/effects/abreast.h"
#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

// Holds some of the channels' poles in registers, for one block.
class TwoPole {
 public:
  struct Outputs {
    Floats low, band, high;  // The band's peak is 1 / damping.
  };

  HWY_INLINE TwoPole(const Poles& poles, uint32_t first)
      : band_(load(&poles.band[first])), low_(load(&poles.low[first])) {}

  HWY_INLINE void keep(Poles& poles, uint32_t first) const {
    store(band_, &poles.band[first]);
    store(low_, &poles.low[first]);
  }

  HWY_INLINE void tune(Floats warped_hz, Floats damping) {
    slope_ = warped_hz;
    feedback_ = warped_hz + damping;
    scale_ = all(1) / hn::MulAdd(slope_, feedback_, all(1));
  }

  HWY_INLINE Outputs next(Floats in) {
    const Floats high = hn::NegMulAdd(feedback_, band_, in - low_) * scale_;
    const Floats band = hn::MulAdd(slope_, high, band_);
    const Floats low = hn::MulAdd(slope_, band, low_);
    band_ = hn::MulAdd(slope_, high, band);
    low_ = hn::MulAdd(slope_, band, low);
    return {low, band, high};
  }

 private:
  Floats band_, low_;
  Floats slope_ = all(0), feedback_ = all(0), scale_ = all(1);
};

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
