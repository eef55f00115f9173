// Lines on standard error, with repeats counted. For any thread but the audio's.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace flocksong {

void log(std::string_view message);

// Decides which repeats of a message are worth a line: the first, the tenth, the hundredth, and so on,
// and any that comes after a quiet minute.
class RepeatCounter {
 public:
  using Clock = std::chrono::steady_clock;
  std::optional<std::string> line_for(std::string_view message, Clock::time_point now);

 private:
  struct Tally {
    uint64_t count = 0;
    uint64_t next_shown = 1;
    Clock::time_point last;
  };
  std::map<std::string, Tally, std::less<>> tallies_;
};

}  // namespace flocksong
