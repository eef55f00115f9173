// Which keys are held, over every device and channel, with each channel's sustain pedal.
#pragma once

#include <bitset>
#include <map>

#include "stage/control/conductor.h"

namespace flocksong {

class Keyboard {
 public:
  struct Source {
    std::string device;
    int channel;
    auto operator<=>(const Source&) const = default;
  };

  void key(const Source& source, int key, bool down, Conductor& conductor);
  void pedal(const Source& source, bool down, Conductor& conductor);
  // Channel 0 is all of the device's.
  void release(const Source& source, Conductor& conductor);
  // After a panic, of which the sound knows already.
  void forget() { *this = {}; }

 private:
  struct Channel {
    std::bitset<128> fingers, sounding;
    bool pedal = false;
  };

  void report(Conductor& conductor);

  std::map<Source, Channel> channels_;
  std::bitset<128> reported_;
};

}  // namespace flocksong
