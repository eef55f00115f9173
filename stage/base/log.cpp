#include "stage/base/log.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>

#include "stage/base/text.h"

namespace flocksong {

std::optional<std::string> RepeatCounter::line_for(std::string_view message, Clock::time_point now) {
  constexpr size_t kMostKinds = 128;
  auto found = tallies_.find(message);
  if (found == tallies_.end()) {
    if (tallies_.size() == kMostKinds) {
      tallies_.erase(std::min_element(tallies_.begin(), tallies_.end(), [](const auto& a, const auto& b) {
        return a.second.last < b.second.last;
      }));
    }
    found = tallies_.emplace(message, Tally{.last = now}).first;
  }
  Tally& tally = found->second;
  const bool after_quiet = now - tally.last > std::chrono::minutes(1);
  tally.last = now;
  if (++tally.count == tally.next_shown) {
    tally.next_shown *= 10;
  } else if (!after_quiet) {
    return std::nullopt;
  }
  return tally.count == 1 ? printable(message)
                          : fmt::format("{} ({} times)", printable(message), tally.count);
}

void log(std::string_view message) {
  static std::mutex mutex;
  static RepeatCounter counter;
  std::unique_lock lock(mutex);
  const auto line = counter.line_for(message, RepeatCounter::Clock::now());
  lock.unlock();
  // On a terminal it first wipes the status line. A log that cannot be written must not stop the sound.
  if (line)
    std::fputs(
        fmt::format("{}flocksong: {}\n", ::isatty(STDERR_FILENO) != 0 ? "\r\033[K" : "", *line).c_str(),
        stderr);
}

}  // namespace flocksong
