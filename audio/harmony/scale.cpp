#include "audio/harmony/scale.h"

#include <algorithm>

namespace flocksong {
namespace {

Scale just(std::initializer_list<double> ratios) {
  Scale scale;
  for (const double ratio : ratios) scale.cents.push_back(static_cast<float>(1200 * std::log2(ratio)));
  return scale;
}

Scale tempered(int steps_an_octave, std::initializer_list<int> steps) {
  Scale scale;
  for (const int step : steps) scale.cents.push_back(static_cast<float>(1200.0 * step / steps_an_octave));
  return scale;
}

Scale equal(int steps) {
  Scale scale;
  for (int step = 1; step <= steps; ++step) scale.cents.push_back(static_cast<float>(1200.0 * step / steps));
  return scale;
}

}  // namespace

bool Scale::operator==(const Scale& other) const {
  return std::ranges::equal(cents, other.cents) && std::ranges::equal(key_hz, other.key_hz);
}

std::span<const NamedScale> built_in_scales() {
  static const std::vector<NamedScale> scales{
      {"just-pentatonic", just({9. / 8, 5. / 4, 3. / 2, 5. / 3, 2})},
      {"just-minor-pentatonic", just({6. / 5, 4. / 3, 3. / 2, 9. / 5, 2})},
      {"just-major", just({9. / 8, 5. / 4, 4. / 3, 3. / 2, 5. / 3, 15. / 8, 2})},
      {"just-minor", just({9. / 8, 6. / 5, 4. / 3, 3. / 2, 8. / 5, 9. / 5, 2})},
      {"harmonics", just({9. / 8, 5. / 4, 11. / 8, 3. / 2, 13. / 8, 7. / 4, 2})},
      {"septimal", just({7. / 6, 4. / 3, 3. / 2, 7. / 4, 2})},
      {"fifths", just({9. / 8, 4. / 3, 3. / 2, 2})},
      {"bohlen-pierce", just({25. / 21, 9. / 7, 7. / 5, 5. / 3, 9. / 5, 15. / 7, 7. / 3, 25. / 9, 3})},
      {"major", tempered(12, {2, 4, 5, 7, 9, 11, 12})},
      {"dorian", tempered(12, {2, 3, 5, 7, 9, 10, 12})},
      {"phrygian", tempered(12, {1, 3, 5, 7, 8, 10, 12})},
      {"lydian", tempered(12, {2, 4, 6, 7, 9, 11, 12})},
      {"mixolydian", tempered(12, {2, 4, 5, 7, 9, 10, 12})},
      {"minor", tempered(12, {2, 3, 5, 7, 8, 10, 12})},
      {"hirajoshi", tempered(12, {2, 3, 7, 8, 12})},
      {"whole-tone", equal(6)},
      {"equal-5", equal(5)},
      {"equal-12", equal(12)},
      {"equal-19", equal(19)},
  };
  return scales;
}

}  // namespace flocksong
