#include "stage/engine/input_queue.h"

namespace flocksong {
namespace {

size_t blocks_in(double seconds, int sample_rate) {
  return 1 + static_cast<size_t>(seconds * sample_rate / kBlockSize);
}

}  // namespace

InputQueue::InputQueue(int sample_rate)
    : cushion_(blocks_in(0.06, sample_rate)),
      most_waiting_(blocks_in(1, sample_rate)),
      ring_(blocks_in(2, sample_rate)) {}

Block InputQueue::next(SampleTime now) {
  while (ring_.front() != nullptr && ring_.front()->at < now) ring_.pop();
  const TimedBlock* front = ring_.front();
  if (front != nullptr && front->at == kNever) return next_live();
  if (front == nullptr || front->at > now) return {};
  const Block block = front->block;
  ring_.pop();
  return block;
}

// Two clocks drift apart, so now and then it runs dry or overflows. Each gap has a fade at both ends.
Block InputQueue::next_live() {
  const size_t waiting = ring_.size();
  if (!flowing_ && waiting < cushion_) return {};
  const bool flowed = std::exchange(flowing_, waiting > 1 && waiting < most_waiting_);
  Block block{};
  mix(ring_.front()->block, flowed ? 1 : 0, flowing_ ? 1 : 0, block);
  ring_.pop();
  while (waiting >= most_waiting_ && ring_.size() > cushion_) ring_.pop();
  return block;
}

}  // namespace flocksong
