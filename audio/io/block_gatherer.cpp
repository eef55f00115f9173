#include "audio/io/block_gatherer.h"

#include <samplerate.h>

#include <stdexcept>

namespace flocksong {

BlockGatherer::BlockGatherer(int from_rate, int to_rate, std::function<void(const Block&)> take)
    : take_(std::move(take)),
      ratio_(static_cast<double>(to_rate) / from_rate),
      converter_(nullptr, src_delete) {
  if (from_rate == to_rate) return;
  int error = 0;
  converter_.reset(src_new(SRC_SINC_FASTEST, 1, &error));
  if (!converter_) throw std::runtime_error(src_strerror(error));
}

void BlockGatherer::add(std::span<const float> samples) {
  while (!samples.empty()) {
    SRC_DATA data{.data_in = samples.data(),
                  .data_out = &block_[filled_],
                  .input_frames = std::ssize(samples),
                  .output_frames = static_cast<long>(kBlockSize - filled_),
                  .src_ratio = ratio_};
    if (!converter_) {
      data.input_frames_used = data.output_frames_gen = std::min(data.input_frames, data.output_frames);
      std::copy_n(data.data_in, data.input_frames_used, data.data_out);
    } else if (src_process(converter_.get(), &data) != 0) {
      return;
    }
    samples = samples.subspan(data.input_frames_used);
    filled_ = (filled_ + data.output_frames_gen) % kBlockSize;
    if (filled_ == 0 && data.output_frames_gen > 0) take_(block_);
  }
}

}  // namespace flocksong
