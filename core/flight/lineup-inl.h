// Birds in SIMD lanes, for both flights' kernels. Included once for each instruction set.
#if defined(FLOCKSONG_CORE_LINEUP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FLOCKSONG_CORE_LINEUP_INL_H
#undef FLOCKSONG_CORE_LINEUP_INL_H
#else
#define FLOCKSONG_CORE_LINEUP_INL_H
#endif

#include "core/search/search-inl.h"

HWY_BEFORE_NAMESPACE();
namespace flocksong::HWY_NAMESPACE {

HWY_INLINE Vectors scaled(const Vectors& v, Floats by) { return {v.x * by, v.y * by, v.z * by}; }

HWY_INLINE void add(Vectors& sum, const Vectors& v, Floats weight) {
  sum = {sum.x + v.x * weight, sum.y + v.y * weight, sum.z + v.z * weight};
}

HWY_INLINE Floats inverse_length(Floats length_squared) {
  return all(1) / hn::Sqrt(hn::Max(length_squared, all(1e-12F)));
}

// Birds turned from rows into lanes. Plain copies, because gather instructions are slower on many CPUs.
struct Lineup {
  PerBird<float> x, y, z, vx, vy, vz;

  HWY_INLINE void set(uint32_t lane, const Bird& bird) {
    x[lane] = bird.position.x;
    y[lane] = bird.position.y;
    z[lane] = bird.position.z;
    vx[lane] = bird.velocity.x;
    vy[lane] = bird.velocity.y;
    vz[lane] = bird.velocity.z;
  }
  HWY_INLINE Vectors positions(uint32_t lane) const {
    return {load(&x[lane]), load(&y[lane]), load(&z[lane])};
  }
  HWY_INLINE Vectors velocities(uint32_t lane) const {
    return {load(&vx[lane]), load(&vy[lane]), load(&vz[lane])};
  }
};

}  // namespace flocksong::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
