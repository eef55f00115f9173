// Reads a tracking file: a row for each animal at each time, in any order.
#pragma once

#include <span>
#include <vector>

#include "core/bird.h"
#include "stage/base/line_reader.h"

namespace flocksong {

constexpr size_t kMostTrackRows = 20000000;
constexpr size_t kLongestTrackLineBytes = 64 * kKibibyte;

struct TrackOptions {
  std::vector<std::string> columns;
  double fps = 0;    // 0 when not given, like the next two.
  double scale = 0;  // px per unit of the file.
  char decimal = 0;
  bool wrap = false;
};

// In the file's own units.
struct TrackTable {
  struct Row {
    double time_s;  // From the first frame.
    glm::dvec3 position;
    Vec3 velocity;  // NaN if unknown.
    BirdId id;
  };

  std::vector<Row> rows;  // By time, and then by id.
  std::vector<double> frame_times_s;
  std::vector<size_t> frame_starts;  // In the rows, with the end as one more.
  std::vector<std::string> names;    // By id. They are sorted, so the order of rows leaves no trace.
  bool has_height = false;
  bool has_velocities = false;
  size_t skipped_rows = 0;  // For want of a time, an id or a place.

  size_t frames() const { return frame_times_s.size(); }
  std::span<const Row> frame(size_t index) const {
    return std::span(rows).subspan(frame_starts[index], frame_starts[index + 1] - frame_starts[index]);
  }
};

// Throws BadInput.
TrackTable read_tracks(LineReader lines, const TrackOptions& options);

}  // namespace flocksong
