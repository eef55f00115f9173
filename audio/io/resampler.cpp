#include "audio/io/resampler.h"

#include <samplerate.h>

#include <stdexcept>

#include "audio/block.h"

namespace flocksong {

Resampler::Resampler(int from_rate, int to_rate, int channels, std::function<void(std::span<float>)> source)
    : source_(std::move(source)),
      ratio_(static_cast<double>(to_rate) / from_rate),
      channels_(channels),
      input_(static_cast<size_t>(channels) * kBlockSize),
      converted_(input_.size()),
      limited_(channels),
      limiter_(static_cast<float>(to_rate), channels) {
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

void Resampler::convert_block(float ceiling) {
  src_callback_read(state_, ratio_, kBlockSize, converted_.data());
  for (size_t i = 0; i < converted_.size(); ++i) limited_[i % channels_][i / channels_] = converted_[i];
  limiter_.render(limited_, ceiling);
  pulled_ = 0;
}

void Resampler::pull(std::span<float> samples, float ceiling) {
  for (auto out = samples.begin(); samples.end() - out >= channels_; ++pulled_) {
    if (pulled_ == kBlockSize) convert_block(ceiling);
    for (const Block& channel : limited_) *out++ = channel[pulled_];
  }
}

}  // namespace flocksong
