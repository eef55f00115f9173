// What the staff's page is told, and all that it can do. For any thread.
#pragma once

#include "stage/run/live.h"
#include "stage/web/staff_state.h"

namespace flocksong {

class StaffDesk {
 public:
  StaffDesk(Live& live, Path file, StaffState state, bool wants_device)
      : live_(live), file_(std::move(file)), saved_(state), wants_device_(wants_device) {}

  // Both are JSON. Throws BadInput.
  std::string describe() const;
  void obey(const std::string& order);
  // Saves what has changed, by whatever route.
  void keep();

 private:
  void set(const std::string& key, float value);
  void note_level(float level_db, bool moved);
  void set_open(bool open);
  void choose_scene(size_t index);

  Live& live_;
  Path file_;
  std::mutex saving_;
  StaffState saved_;
  std::optional<std::chrono::steady_clock::time_point> level_moved_at_;
  std::atomic<bool> unsaved_ = false;
  bool wants_device_;
};

}  // namespace flocksong
