#include "audio/io/resampler.h"

#include <samplerate.h>

#include <stdexcept>

#include "audio/block.h"

namespace flocksong {

Resampler::Resampler(int from_rate, int to_rate, int channels, std::function<void(std::span<float>)> source)
    : source_(std::move(source)),
      ratio_(static_cast<double>(to_rate) / from_rate),
      channels_(channels),
      input_(static_cast<size_t>(channels) * kBlockSize) {
  const src_callback_t feed = [](void* self, float** data) -> long {
    auto& resampler = *static_cast<Resampler*>(self);
    resampler.source_(resampler.input_);
    *data = resampler.input_.data();
    return kBlockSize;
  };
  int error = 0;
  state_ = src_callback_new(feed, SRC_SINC_FASTEST, channels, &error, this);
  if (state_ == nullptr) throw std::runtime_error(src_strerror(error));
}

Resampler::~Resampler() { src_delete(state_); }

void Resampler::pull(std::span<float> samples) {
  src_callback_read(state_, ratio_, static_cast<long>(samples.size()) / channels_, samples.data());
}

}  // namespace flocksong
