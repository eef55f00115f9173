// The one table of the names and units that trackers give their columns.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace flocksong {

// From `x` on, each animal or body part has its own.
enum class Column : uint8_t {
  frame,
  time,
  date,
  id,
  arena,
  visible,
  longitude,
  latitude,
  x,
  y,
  z,
  vx,
  vy,
  vz,
  likelihood
};
constexpr std::array<std::string_view, 15> kColumnNames{
    "frame", "time", "date", "id", "arena", "visible", "longitude", "latitude",
    "x",     "y",    "z",    "vx", "vy",    "vz",      "likelihood"};

constexpr std::string_view name_of(Column column) { return kColumnNames[static_cast<size_t>(column)]; }

struct Heading {
  explicit Heading(std::string_view text);

  std::string text;
  std::string key;  // Its name in the table, if it has one.
  std::optional<Column> column;
  // Of two for one column, the lower wins. Rank 0 is for the plain names.
  int rank = 0;
  std::vector<std::string> owner;  // The words that say whose it is: "head" in "head.x", and "1" in "x1".
  std::string unit;
};

// In lower case, and without the marks between its words.
std::string squeezed(std::string_view name);

enum class WordKind : uint8_t {
  other,
  centre,    // Of the whole body.
  part,      // Of a body.
  side,      // It tells parts apart, as "left" does.
  quantity,  // What has an x and a y, but is no place.
  bystander  // What is tracked, but is no animal.
};
WordKind kind_of_word(std::string_view word);

constexpr std::array<std::string_view, 8> kTimeUnitNames{"ns", "us", "ms", "s", "min", "h", "d", "frames"};
// 0 for frames, and empty for an unknown unit.
std::optional<double> units_a_second(std::string_view unit);
// One spelling for each unit, and empty for an unknown one.
std::string_view length_unit(std::string_view unit);

}  // namespace flocksong
