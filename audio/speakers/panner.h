// Shares a sound between two neighbouring speakers at constant power.
#pragma once

#include <array>

#include "audio/speakers/layout.h"

namespace flocksong {

struct Placement {
  std::array<size_t, 2> speakers{};  // In Layout::panned().
  std::array<float, 2> gains{};

  float gain_of(size_t speaker) const {
    return (speaker == speakers[0] ? gains[0] : 0) + (speaker == speakers[1] ? gains[1] : 0);
  }
};

class Panner {
 public:
  explicit Panner(const Layout& layout);

  // From left (0) to right (1), or on a ring in turns. Real-time safe.
  Placement placement(float pan) const;

  bool ring() const { return ring_; }
  size_t size() const { return turns_.size(); }

 private:
  bool ring_;
  std::vector<float> turns_;
};

}  // namespace flocksong
