// Keeps the latest that the sound has said of itself. For one thread at a time.
#pragma once

#include "stage/control/conductor.h"
#include "stage/run/readout.h"

namespace flocksong {

class MeterReader {
 public:
  explicit MeterReader(const SoundSetup& setup) : layout_(setup.layout), ceiling_db_(setup.ceiling_db) {}

  void note(const Meters& meters);
  void note(const SoundingGrain& grain);
  // Whether it is heard now, or has a reason not to be.
  void judge_silence(const Conductor& conductor, SampleTime now);

  float fade() const { return meters_.fade; }
  void describe(Readout& readout) const;

 private:
  std::string tested_speaker() const;

  Layout layout_;
  float ceiling_db_;
  Meters meters_;
  std::deque<SoundingGrain> grains_;
  float level_ = 0;
  SampleTime last_heard_at_;
};

}  // namespace flocksong
