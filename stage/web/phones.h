// What visitors' phones are shown, and their fingers. For one thread.
#pragma once

#include "stage/run/live.h"

namespace flocksong {

class Phones {
 public:
  explicit Phones(Live& live) : live_(live) {}

  // A byte that is 1 while it is open; the numbers of birds and of visitors, a byte each; six bytes for each
  // of those; and the caption. pages/visitors.js reads it.
  const std::string& picture();
  // "ID X Y", or "ID" to leave. Throws BadInput.
  void touch(const IpAddress& address, const std::string& words);

 private:
  using Clock = std::chrono::steady_clock;

  Live& live_;
  std::string picture_;
  Clock::time_point drawn_at_;
  struct Finger {
    Clock::time_point until;  // When it will have faded, if nothing more is heard.
    bool down;
  };
  std::map<std::pair<IpAddress, std::string>, Finger> fingers_;  // By address and id.
};

}  // namespace flocksong
