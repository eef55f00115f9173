// The last few things that arrived by MIDI or OSC, and what each did.
#pragma once

#include <deque>
#include <string>

namespace flocksong {

class Monitor {
 public:
  static constexpr size_t kLines = 40;

  // A turning knob rewrites its own line, so that it does not sweep the others away.
  void note(std::string source, std::string outcome) {
    if (!lines_.empty() && lines_.back().source == source) lines_.pop_back();
    if (lines_.size() == kLines) lines_.pop_front();
    lines_.push_back({std::move(source), std::move(outcome)});
  }

  struct Line {
    std::string source;
    std::string outcome;
  };
  const std::deque<Line>& lines() const { return lines_; }

 private:
  std::deque<Line> lines_;
};

}  // namespace flocksong
