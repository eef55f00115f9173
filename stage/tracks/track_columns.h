// Finds where a tracking file's table starts, what parts its cells, and which column is which.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "stage/base/line_reader.h"

namespace flocksong {

struct TrackColumns {
  enum Column : uint8_t { kFrame, kTime, kId, kX, kY, kZ, kVx, kVy, kVz, kCount };
  static constexpr size_t kAbsent = SIZE_MAX;
  static constexpr std::array<std::string_view, kCount> kNames{"frame", "time", "id", "x", "y",
                                                               "z",     "vx",   "vy", "vz"};

  std::array<size_t, kCount> at{};
  size_t width = 0;  // Cells in the header, or in the first row.
  char delimiter = ',';
  size_t first_line = 1;
  double seconds_per_unit = 1;  // Of the time column.

  bool has(Column column) const { return at[column] != kAbsent; }
};

// `names` are those of --columns, or empty to read the header. Throws BadInput.
TrackColumns find_columns(LineReader& lines, const std::vector<std::string>& names);

}  // namespace flocksong
