// A pool of grains that are cut from samples, each started at its own sample. Only the constructor allocates.
#pragma once

#include "audio/grains/grains.h"
#include "audio/harmony/harmony.h"
#include "audio/samples/excerpt.h"
#include "audio/samples/sample.h"

namespace flocksong {

// What a strike plays of a sample. Empty if there is nothing to play.
std::optional<Excerpt> excerpt_for(const Strike& strike, const Reading& reading, const Harmony& harmony,
                                   float decay, float sample_rate, Random& random);

class SampledGrains {
 public:
  struct Grain {
    SampleTime at;
    SharedSample sample;  // It keeps the recording.
    const Recording* recording = nullptr;
    Excerpt excerpt;
    Placement placement{};
    float wetness = 1;
    bool started = false;
  };

  SampledGrains();

  // With the pool full, a new grain is dropped.
  bool schedule(const Grain& grain);

  // Adds the block that starts at `now` to the speakers and to the reverb's send.
  void render(SampleTime now, std::span<Block> speakers, Block& send);
  void silence() { grains_.clear(); }

  bool empty() const { return grains_.empty(); }
  size_t sounding() const { return grains_.size(); }

 private:
  std::vector<Grain> grains_;
};

}  // namespace flocksong
