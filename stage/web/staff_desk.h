// What the staff's page is told, and all that it can do. For one thread.
#pragma once

#include "stage/run/live.h"
#include "stage/web/staff_state.h"

namespace flocksong {

class StaffDesk {
 public:
  StaffDesk(Live& live, StaffState state, bool wants_device)
      : live_(live), state_(state), wants_device_(wants_device) {}

  // Both are JSON. Throws BadInput.
  std::string describe() const;
  void obey(const std::string& order);

 private:
  void set(const std::string& key, float value);
  void set_open(bool open);
  void choose_scene(size_t index);

  Live& live_;
  StaffState state_;
  bool wants_device_;
};

}  // namespace flocksong
