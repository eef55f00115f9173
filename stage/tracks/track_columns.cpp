#include "stage/tracks/track_columns.h"

#include <algorithm>
#include <map>

#include "stage/base/bad_input.h"
#include "stage/base/text.h"
#include "stage/tracks/csv_numbers.h"
#include "stage/tracks/csv_rows.h"

namespace flocksong {
namespace {

using Column = TrackColumns::Column;
constexpr size_t kMostTitleLines = 100;
// The comma last, because it may mark decimals in a file that uses one of the others.
constexpr std::array kDelimiters{'\t', ';', ','};

// "Position X (mm)" is "positionx".
std::optional<Column> column_named(std::string_view heading) {
  static const std::map<std::string, Column> columns{
      {"frame", Column::kFrame},   {"framenumber", Column::kFrame},
      {"frameid", Column::kFrame}, {"frameidx", Column::kFrame},
      {"t", Column::kTime},        {"time", Column::kTime},
      {"times", Column::kTime},    {"seconds", Column::kTime},
      {"id", Column::kId},         {"track", Column::kId},
      {"trackid", Column::kId},    {"individual", Column::kId},
      {"particle", Column::kId},   {"x", Column::kX},
      {"posx", Column::kX},        {"positionx", Column::kX},
      {"y", Column::kY},           {"posy", Column::kY},
      {"positiony", Column::kY},   {"z", Column::kZ},
      {"posz", Column::kZ},        {"positionz", Column::kZ},
      {"vx", Column::kVx},         {"vy", Column::kVy},
      {"vz", Column::kVz}};
  std::string word = lower_case(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(word, [](char c) {
    return c == ' ' || c == '_' || c == '-' || c == '.' || c == '#' || (c & 0x80) != 0;
  });
  const auto found = columns.find(word);
  return found != columns.end() ? std::optional(found->second) : std::nullopt;
}

TrackColumns map_columns(const std::vector<std::string>& headings) {
  TrackColumns columns{.width = headings.size()};
  columns.at.fill(TrackColumns::kAbsent);
  for (size_t i = 0; i < headings.size(); ++i) {
    const auto column = column_named(headings[i]);
    if (!column) continue;
    if (columns.has(*column)) {
      throw BadInput("both {} and {} could be the {}; choose with --columns",
                     quote(headings[columns.at[*column]]), quote(headings[i]), TrackColumns::kNames[*column]);
    }
    columns.at[*column] = i;
    if (*column == Column::kTime &&
        (contains_ignoring_case(headings[i], "(ms)") || contains_ignoring_case(headings[i], "[ms]"))) {
      columns.seconds_per_unit = 1e-3;
    }
  }
  const auto need = [&](bool present, std::string_view what) {
    if (!present) throw BadInput("no column is {}; name the columns with --columns", what);
  };
  need(columns.has(Column::kFrame) || columns.has(Column::kTime), "a frame or a time");
  need(columns.has(Column::kId), "an id or a track");
  need(columns.has(Column::kX) && columns.has(Column::kY), columns.has(Column::kX) ? "y" : "x");
  need(columns.has(Column::kVx) == columns.has(Column::kVy),
       columns.has(Column::kVx) ? "vy, though one is vx" : "vx, though one is vy");
  need(!columns.has(Column::kVx) || !columns.has(Column::kZ) || columns.has(Column::kVz),
       "vz, though there are z and vx");
  return columns;
}

TrackColumns named_columns(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name != "_" && !column_named(name)) throw unknown("column", name, TrackColumns::kNames);
  }
  return map_columns(names);
}

bool is_header(const CsvRows& row) {
  int known = 0;
  bool has_position = false;
  for (size_t i = 0; i < row.size(); ++i) {
    const auto column = column_named(row[i]);
    known += column ? 1 : 0;
    has_position |= column == Column::kX || column == Column::kY;
  }
  return has_position && known >= 2;
}

bool is_data(const CsvRows& row, const TrackColumns& columns) {
  const auto numeric = [&](Column column) {
    return CsvNumbers(0).read(row[columns.at[column]], false, 1).has_value();
  };
  const auto numeric_or_missing = [&](Column column) {
    return columns.at[column] < row.size() && (numeric(column) || is_missing(row[columns.at[column]]));
  };
  return numeric(columns.has(Column::kTime) ? Column::kTime : Column::kFrame) &&
         numeric_or_missing(Column::kX) && numeric_or_missing(Column::kY);
}

}  // namespace

TrackColumns find_columns(LineReader& lines, const std::vector<std::string>& names) {
  TrackColumns columns;
  if (!names.empty()) columns = at_location("--columns", [&] { return named_columns(names); });
  while (lines.line() < kMostTitleLines) {
    const auto line = lines.next();
    if (!line) break;
    for (const char delimiter : kDelimiters) {
      CsvRows row(delimiter);
      if (!row.feed(*line) || !(names.empty() ? is_header(row) : is_data(row, columns))) continue;
      if (names.empty()) {
        std::vector<std::string> headings(row.size());
        for (size_t i = 0; i < row.size(); ++i) headings[i] = row[i];
        columns = at_location(lines.location(), [&] { return map_columns(headings); });
      }
      columns.width = std::max(row.size(), names.size());
      columns.delimiter = delimiter;
      columns.first_line = lines.line() + (names.empty() ? 1 : 0);
      return columns;
    }
  }
  if (!names.empty())
    throw BadInput("{}:1: no row has numbers where --columns says that they are", lines.name());
  throw BadInput(
      "{}:1: found no header with x and y between commas, semicolons or tabs; name the columns with "
      "--columns, "
      "as in --columns frame,id,x,y",
      lines.name());
}

}  // namespace flocksong
