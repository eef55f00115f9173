// The measures over the last minute.
#pragma once

#include "stage/run/readout.h"

namespace flocksong {

class Plots {
 public:
  // At every frame, shown or not.
  void note(const Readout& readout);
  void draw() const;

 private:
  static constexpr size_t kPoints = 300;
  static constexpr size_t kSeries = 9;
  std::array<std::array<float, kPoints>, kSeries> series_{};
  int64_t noted_ = 0;
};

}  // namespace flocksong
