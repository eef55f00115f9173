#include "stage/tracks/track_file.h"

#include <algorithm>
#include <numeric>

#include "stage/base/bad_input.h"
#include "stage/base/text.h"
#include "stage/params/run_setup.h"
#include "stage/sources/bird_names.h"
#include "stage/tracks/csv_numbers.h"
#include "stage/tracks/csv_rows.h"
#include "stage/tracks/track_columns.h"

namespace flocksong {
namespace {

using Column = TrackColumns::Column;
using Row = TrackTable::Row;
constexpr double kLargestValue = 1e15;

class TrackReader {
 public:
  TrackReader(LineReader lines, const TrackOptions& options)
      : lines_(std::move(lines)),
        columns_(find_columns(lines_, options.columns)),
        clock_(columns_.has(Column::kTime) ? Column::kTime : Column::kFrame),
        cells_(columns_.delimiter),
        numbers_(options.decimal) {
    if (clock_ == Column::kFrame && options.fps == 0) {
      throw BadInput("{}: the file counts frames and has no time; give --fps", lines_.location());
    }
    units_a_second_ = clock_ == Column::kFrame ? options.fps : 1 / columns_.seconds_per_unit;
    table_.has_height = columns_.has(Column::kZ);
  }

  TrackTable read() && {
    table_.rows.reserve(count_rows());
    lines_.rewind();
    size_t open_bytes = 0;
    std::string opened_at;
    while (const auto line = lines_.next()) {
      if (lines_.line() < columns_.first_line) continue;
      if (cells_.feed(*line)) {
        open_bytes = 0;
        read_row();
        continue;
      }
      if (open_bytes == 0) opened_at = lines_.location();
      open_bytes += line->size() + 1;
      if (open_bytes > kLongestTrackLineBytes) break;
    }
    if (open_bytes > 0) throw BadInput("{}: a quote is never closed", opened_at);
    numbers_.check(lines_.name());
    if (table_.rows.empty()) {
      throw BadInput("{}: no row has a time, an id and a place{}", lines_.location(),
                     table_.skipped_rows > 0
                         ? fmt::format("; the {} is missing", TrackColumns::kNames[last_missing_])
                         : "");
    }
    sort_names();
    sort_rows();
    cut_into_frames();
    return std::move(table_);
  }

 private:
  // A quick first pass, so that too many rows are refused at once and the table is never copied as it grows.
  size_t count_rows() {
    size_t rows = 0;
    lines_.rewind();
    while (const auto line = lines_.next()) {
      rows += lines_.line() >= columns_.first_line && !line->empty() ? 1 : 0;
      if (rows > kMostTrackRows)
        throw BadInput("{}: more than the limit of {} rows", lines_.location(), kMostTrackRows);
    }
    return rows;
  }

  // NaN if it is missing.
  double number(Column column) {
    if (!columns_.has(column)) return 0;
    const std::string_view cell = cells_[columns_.at[column]];
    const auto value = numbers_.read(cell, column >= Column::kX, lines_.line());
    if (value && std::abs(*value) <= kLargestValue) return *value;
    if (is_missing(cell)) {
      if (column <= Column::kZ) last_missing_ = column;
      return NAN;
    }
    throw BadInput("{}: {} is {}, which is {}", lines_.location(), TrackColumns::kNames[column], quote(cell),
                   value ? "too large" : "not a number");
  }

  // Some programs write units, or more headings, under the header.
  bool is_heading(Column column) const { return !CsvNumbers(0).read(cells_[columns_.at[column]], false, 1); }

  BirdId id_of(std::string_view name) {
    key_ = name;
    const auto [entry, fresh] = ids_.try_emplace(key_, static_cast<BirdId>(ids_.size()));
    if (fresh && ids_.size() > kMostNames)
      throw BadInput("{}: more than the limit of {} animals", lines_.location(), kMostNames);
    if (fresh) table_.names.push_back(key_);
    return entry->second;
  }

  void read_row() {
    for (size_t i = columns_.width; i < cells_.size(); ++i) {
      if (cells_[i].empty()) continue;
      throw BadInput(
          "{}: the row has {} cells and the table has {} columns; with decimal commas, part cells with "
          "semicolons",
          lines_.location(), cells_.size(), columns_.width);
    }
    const std::string_view name = cells_[columns_.at[Column::kId]];
    if (name.empty() && cells_[columns_.at[Column::kX]].empty() && cells_[columns_.at[clock_]].empty())
      return;
    if (table_.frame_times_s.empty() && is_heading(clock_) && is_heading(Column::kX) &&
        is_heading(Column::kY))
      return;
    Row row{number(clock_), {number(Column::kX), number(Column::kY), number(Column::kZ)}, Vec3{NAN}, 0};
    if (columns_.has(Column::kVx))
      row.velocity = {number(Column::kVx), number(Column::kVy), table_.has_height ? number(Column::kVz) : 0};
    std::vector<double>& times = table_.frame_times_s;
    if (!std::isnan(row.time_s) && (times.empty() || times.back() != row.time_s)) times.push_back(row.time_s);
    if (std::isnan(row.time_s + row.position.x + row.position.y + row.position.z) || is_missing(name)) {
      ++table_.skipped_rows;
      return;
    }
    table_.has_velocities |= !std::isnan(squared(row.velocity));
    row.id = id_of(name);
    table_.rows.push_back(row);
  }

  // Shorter first, so that numbers fall in their own order.
  void sort_names() {
    std::vector<std::string>& names = table_.names;
    std::sort(names.begin(), names.end(), [](const std::string& a, const std::string& b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    std::vector<BirdId> sorted_id(names.size());
    for (BirdId id = 0; id < names.size(); ++id) sorted_id[ids_[names[id]]] = id;
    for (Row& row : table_.rows) row.id = sorted_id[row.id];
  }

  void sort_rows() {
    const auto before = [](const Row& a, const Row& b) {
      return a.time_s != b.time_s ? a.time_s < b.time_s : a.id < b.id;
    };
    std::vector<Row>& rows = table_.rows;
    if (!std::is_sorted(rows.begin(), rows.end(), before)) std::sort(rows.begin(), rows.end(), before);
    const auto same = [&](const Row& a, const Row& b) {
      if (before(a, b) || a.position == b.position) return !before(a, b);
      throw BadInput(
          "{}: animal {} is in two places at {} {}; check which column is the id, and name it with --columns",
          lines_.name(), quote(table_.names[a.id]), TrackColumns::kNames[clock_], a.time_s);
    };
    rows.erase(std::unique(rows.begin(), rows.end(), same), rows.end());
  }

  void cut_into_frames() {
    std::vector<double>& times = table_.frame_times_s;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    const double first = times.front();
    size_t next = 0;
    for (double& time : times) {
      const size_t start = next;
      const double seconds = (time - first) / units_a_second_;
      for (; next < table_.rows.size() && table_.rows[next].time_s == time; ++next)
        table_.rows[next].time_s = seconds;
      if (next - start > kMostBirds)
        throw BadInput("{}: more than the limit of {} animals at one time", lines_.name(), kMostBirds);
      table_.frame_starts.push_back(start);
      time = seconds;
    }
    table_.frame_starts.push_back(next);
    if (!(times.back() <= kLongestTakeS))
      throw BadInput("{}: longer than the limit of {} s; times must be in seconds", lines_.name(),
                     kLongestTakeS);
  }

  LineReader lines_;
  TrackColumns columns_;
  Column clock_;
  double units_a_second_;
  CsvRows cells_;
  CsvNumbers numbers_;
  std::unordered_map<std::string, BirdId> ids_;
  std::string key_;
  Column last_missing_ = Column::kId;
  TrackTable table_;
};

}  // namespace

TrackTable read_tracks(LineReader lines, const TrackOptions& options) {
  return TrackReader(std::move(lines), options).read();
}

}  // namespace flocksong
