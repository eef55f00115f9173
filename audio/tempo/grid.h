// Holds grains back until the next line of the grid. Only the constructor allocates.
//
// They wait in beats, and so stay with a clock that is corrected meanwhile. Those that meet on a line are
// played as one accent: the strongest few, on different notes, and less loudly than their sum.
#pragma once

#include "audio/grains/grains.h"
#include "audio/tempo/beat_clock.h"
#include "core/fixed_vector.h"
#include "core/space.h"

namespace flocksong {

// The first line that is not before `beat`. The grid must be on.
Beats next_line(Beats beat, const TempoSettings& settings);

class Grid {
 public:
  struct Grain {
    Strike strike;
    Vec3 position{0};
  };

  Grid();

  static bool draws(const TempoSettings& settings, const BeatClock& clock) {
    return settings.grid != NoteValue::off && settings.pull > 0 && !clock.stopped;
  }

  // With no room it is dropped.
  void hold(const Grain& grain, const TempoSettings& settings, const BeatClock& clock);
  // Before each block. Calls `play` with the grains that are nearly due, each with its sample.
  template <class Play>
  void release(SampleTime now, const TempoSettings& settings, const BeatClock& clock, Play play) {
    follow(now, settings, clock);
    for (size_t index = meetings_.size(); index-- > 0;) {
      const SampleTime at = clock.sample_of(meetings_[index].due);
      if (at >= released_until_) continue;
      for (Grain& grain : meetings_[index].accent()) {
        grain.strike.at = std::max(at, now);
        play(grain);
      }
      meetings_[index] = meetings_.back();
      meetings_.pop_back();
    }
  }
  void silence() { meetings_.clear(); }

 private:
  using Few = FixedVector<Grain, 3>;
  struct Meeting {
    Beats due;
    Few strongest;
    float power = 0;  // Of all that came.

    void join(const Grain& grain);
    Few accent() const;
  };

  void follow(SampleTime now, const TempoSettings& settings, const BeatClock& clock);

  std::vector<Meeting> meetings_;
  SampleTime released_until_;
  Beats last_beat_;
};

}  // namespace flocksong
