// A signal that walks from speaker to speaker. Each says its channel's number in pips, a long low one
// for five and a short high one for one, and then gives a second of noise to set its level by.
// Only the constructor allocates.
#pragma once

#include "audio/block.h"
#include "audio/speakers/layout.h"
#include "core/random.h"

namespace flocksong {

class SpeakerTest {
 public:
  SpeakerTest(const Layout& layout, float sample_rate);

  // Adds a block to the output channels.
  void render(float gain, std::span<Block> channels);
  void restart();

  // The channel, from 1, that is sounding.
  int channel() const { return speakers_[current_].channel; }

 private:
  float sample_at(const Speaker& speaker, float time_s);

  std::vector<Speaker> speakers_;
  float sample_rate_;
  size_t current_ = 0;
  int sample_ = 0;
  Random random_{1};
  float noise_ = 0;
  float gain_ = 0;
};

}  // namespace flocksong
