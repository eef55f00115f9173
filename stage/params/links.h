// Links: any measure of the whole swarm can turn any parameter of the sound. Real-time safe once built.
#pragma once

#include "audio/mapping/overview.h"
#include "stage/params/parameters.h"

namespace flocksong {

// The keys that a link can turn. OSC can name one by its index, so a new one goes last.
std::span<const std::string_view> link_targets();

class Links {
 public:
  // How far a parameter is turned, as a share of its knob's travel.
  struct Push {
    ParamId id;
    float travel;
  };

  Links();

  FixedVector<Push, kLinkCount> advance(std::span<const Link, kLinkCount> links, const Overview& swarm,
                                        float elapsed_s);

 private:
  std::vector<ParamId> targets_;
  std::array<float, kLinkCount> signals_{};
};

}  // namespace flocksong
