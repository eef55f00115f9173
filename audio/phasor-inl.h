// A complex number in each SIMD lane. Highway includes this once for each instruction set.
#if defined(FLOCKSONG_AUDIO_PHASOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_AUDIO_PHASOR_INL_H
#undef FLOCKSONG_AUDIO_PHASOR_INL_H
#else
#define FLOCKSONG_AUDIO_PHASOR_INL_H
#endif

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

struct Phasor {
  HWY_INLINE Phasor operator+(const Phasor& other) const { return {re + other.re, im + other.im}; }
  HWY_INLINE Phasor operator-(const Phasor& other) const { return {re - other.re, im - other.im}; }
  HWY_INLINE Phasor operator*(const Phasor& by) const {
    return {hn::NegMulAdd(im, by.im, re * by.re), hn::MulAdd(im, by.re, re * by.im)};
  }

  Floats re, im;
};

// From and to anything with arrays `re` and `im`.
template <class Arrays>
HWY_INLINE Phasor fetch(const Arrays& from, uint32_t lane) {
  return {load(&from.re[lane]), load(&from.im[lane])};
}

template <class Arrays>
HWY_INLINE void put(const Phasor& phasor, Arrays& to, uint32_t lane) {
  store(phasor.re, &to.re[lane]);
  store(phasor.im, &to.im[lane]);
}

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
