// Tells a clap in the room from the piece's own sound, which the microphone hears too. Real-time safe.
//
// A clap leaps in two bands at once, and is over soon. But so is a grain. So it learns how loudly the
// microphone hears the output, and a clap must stand well above all that could be coming back.
#pragma once

#include <optional>

#include "audio/block.h"

namespace flocksong {

class ClapDetector {
 public:
  explicit ClapDetector(int sample_rate);

  // True once for each clap, about 60 ms after it. `margin_db` is how far it must stand out.
  bool hears_clap(const Block& microphone, std::span<const Block> output, float margin_db);

 private:
  static constexpr size_t kBands = 2;
  using Powers = std::array<float, kBands>;

  // Follows the power in each band, over a few milliseconds.
  struct Meter {
    Powers hear(const Block& block, const ClapDetector& tuning);

    std::array<float, 5> poles{};
    Powers powers{};
  };
  // What the microphone had at most, for each unit of output that might have caused it.
  struct Coupling {
    void learn(float ratio);

    std::array<float, 80> lately{};
    size_t count = 0;
    float usual = INFINITY;
  };

  void end_window();

  float block_s_;
  float low_share_, high_share_;
  Meter heard_;
  std::array<Meter, 4> played_;           // Channels take turns among them, so that neighbours do not cancel.
  std::array<Powers, 3> played_peaks_{};  // In this window and the last two, which covers the devices' delay.
  Powers ringing_{};                      // Those, and their echo in the room.
  Powers heard_peak_{};
  Powers background_{1, 1};
  std::array<Coupling, kBands> couplings_;
  float in_window_s_ = 0;
  float since_leap_s_ = 0;
  std::optional<float> leap_peak_;  // While one is being judged.
};

}  // namespace flocksong
