// Spherical harmonics up to the third order, as AmbiX has them: in ACN order, with SN3D's weights.
#pragma once

#include <array>

#include "audio/speakers/direction.h"

namespace flocksong {

constexpr size_t kSphericalHarmonics = 16;

constexpr int order_of_harmonic(size_t index) {
  return index < 1 ? 0 : (index < 4 ? 1 : (index < 9 ? 2 : 3));
}

// Its mean square over all directions.
constexpr float power_of_harmonic(size_t index) {
  return 1 / static_cast<float>(2 * order_of_harmonic(index) + 1);
}

inline std::array<float, kSphericalHarmonics> harmonics_at(Vec3 direction) {
  const float x = direction.x;
  const float y = direction.y;
  const float z = direction.z;
  // clang-format off
  return {1,
          y, z, x,
          std::sqrt(3.0F) * x * y,
          std::sqrt(3.0F) * y * z,
          (3 * z * z - 1) / 2,
          std::sqrt(3.0F) * x * z,
          std::sqrt(0.75F) * (x * x - y * y),
          std::sqrt(0.625F) * y * (3 * x * x - y * y),
          std::sqrt(15.0F) * x * y * z,
          std::sqrt(0.375F) * y * (5 * z * z - 1),
          z * (5 * z * z - 3) / 2,
          std::sqrt(0.375F) * x * (5 * z * z - 1),
          std::sqrt(3.75F) * z * (x * x - y * y),
          std::sqrt(0.625F) * x * (x * x - 3 * y * y)};
  // clang-format on
}

}  // namespace flocksong
