#include "stage/run/disk_room.h"

#include <fmt/format.h>

#include <cmath>

#include "stage/base/drafts.h"

namespace flocksong {

double DiskRoom::seconds_left() const {
  namespace fs = std::filesystem;
  constexpr double kReservedShare = 0.05;  // Of a small disk.
  std::error_code unknown;
  if (fs::is_other(file, unknown)) return INFINITY;
  const fs::space_info disk = fs::space(fs::absolute(without_link(file)).parent_path(), unknown);
  if (unknown || disk.capacity == 0) return INFINITY;
  const double reserved = std::min(kReservedShare * static_cast<double>(disk.capacity), most_reserved_bytes);
  return (static_cast<double>(disk.available) - reserved) / bytes_a_second;
}

std::runtime_error DiskRoom::complaint() const {
  return std::runtime_error(fmt::format("{}: the disk is nearly full", file.string()));
}

}  // namespace flocksong
