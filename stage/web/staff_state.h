// What the staff have set, which a power cut must not undo.
#pragma once

#include "stage/run/prepared_run.h"

namespace flocksong {

struct StaffState {
  // A file that cannot be read is logged, and counts as none.
  static StaffState load();
  // It is on the disk when this returns. Throws std::runtime_error.
  void save() const;
  // A take's own staff have gone home.
  void apply(PreparedRun& run) const;

  std::optional<float> level_db;
  std::optional<bool> mute;
  StaffWish wish;

  bool operator==(const StaffState&) const = default;
};

}  // namespace flocksong
