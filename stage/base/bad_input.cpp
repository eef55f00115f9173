#include "stage/base/bad_input.h"

#include <algorithm>
#include <numeric>

#include "stage/base/text.h"

namespace flocksong {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t changed = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({changed, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

BadInput unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t kShortList = 8;
  const std::string typed = lower_case(name.substr(0, 80));
  const std::string* nearest = nullptr;
  size_t least = SIZE_MAX;
  for (const std::string& candidate : known) {
    const size_t distance = edit_distance(typed, lower_case(candidate));
    if (distance >= least) continue;
    least = distance;
    nearest = &candidate;
  }
  if (nearest == nullptr) return BadInput("unknown {} {}", what, quote(name));
  if (known.size() <= kShortList && least > 2) {
    return BadInput("unknown {} {}; use one of {}", what, quote(name), fmt::join(known, ", "));
  }
  return BadInput("unknown {} {}; did you mean '{}'?", what, quote(name), *nearest);
}

}  // namespace flocksong
