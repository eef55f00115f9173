// Makes whole blocks at the piece's rate from whatever a device hands over. Only the constructor allocates.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "audio/block.h"

struct SRC_STATE_tag;

namespace flocksong {

class BlockGatherer {
 public:
  // Throws std::runtime_error.
  BlockGatherer(int from_rate, int to_rate, std::function<void(const Block&)> take);

  void add(std::span<const float> samples);

 private:
  std::function<void(const Block&)> take_;
  double ratio_;
  std::unique_ptr<SRC_STATE_tag, SRC_STATE_tag* (*)(SRC_STATE_tag*)> converter_;
  Block block_{};
  size_t filled_ = 0;
};

}  // namespace flocksong
