// Takes each speaker's sound to its output channel, with its trim and delay, and feeds the subwoofers.
// Only the constructor allocates.
#pragma once

#include "audio/speakers/binaural.h"
#include "audio/speakers/layout.h"

namespace flocksong {

class Router {
 public:
  Router(const Layout& layout, float sample_rate);

  // `speakers` are the Panner's bus.
  void render(std::span<const Block> speakers, float gain, std::span<Block> channels);

 private:
  struct Feed {
    size_t channel;
    float trim;
    std::vector<float> delay;
    size_t next = 0;
    Ramp ramp;

    void render(Block sound, float gain, std::span<Block> channels);
  };

  Block bass_of(std::span<const Block> speakers);

  std::vector<Feed> feeds_, subwoofers_;
  std::optional<Binaural> binaural_;
  float bass_share_;
  std::array<float, 4> bass_{};
};

}  // namespace flocksong
