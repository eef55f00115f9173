#include "stage/takes/take_input.h"

#include <algorithm>
#include <utility>

namespace flocksong {

TakeInput::TakeInput(std::vector<Part> parts) : parts_(std::move(parts)) {
  for (const Part& part : parts_) reader_.emplace(part.file);
}

void TakeInput::go_to(double time_s) {
  at_s_ = time_s;
  in_step_ = false;
}

void TakeInput::read(Block& block, int sample_rate) {
  const double block_s = static_cast<double>(kBlockSize) / sample_rate;
  const double from_s = std::exchange(at_s_, at_s_ + block_s);
  const auto after = std::ranges::upper_bound(parts_, from_s + block_s / 2, {}, &Part::from_s);
  block = {};
  if (after == parts_.begin()) return;
  const Part& part = *std::prev(after);
  if (std::exchange(open_, &part) != &part) {
    reader_.emplace(part.file).convert_to(sample_rate);
    in_step_ = false;
  }
  if (!std::exchange(in_step_, true)) reader_->go_to(std::max(from_s - part.from_s, 0.0));
  reader_->read(block);
}

}  // namespace flocksong
