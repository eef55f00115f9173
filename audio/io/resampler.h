// For a device that comes back at another rate: the piece, its take and its recording keep their own.
// Only the constructor allocates.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

struct SRC_STATE_tag;

namespace flocksong {

class Resampler {
 public:
  // `source` fills interleaved frames at `from_rate`.
  Resampler(int from_rate, int to_rate, int channels, std::function<void(std::span<float>)> source);
  Resampler(const Resampler&) = delete;
  Resampler& operator=(const Resampler&) = delete;
  ~Resampler();

  void pull(std::span<float> samples);

 private:
  std::function<void(std::span<float>)> source_;
  double ratio_;
  int channels_;
  std::vector<float> input_;
  SRC_STATE_tag* state_;
};

}  // namespace flocksong
