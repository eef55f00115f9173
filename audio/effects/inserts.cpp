#include "audio/effects/inserts.h"

namespace flocksong {

void Inserts::render(const SoundSettings& settings, Layers& layers) {
  const auto cuts = Filter::Cuts::of(settings.filter, sample_rate_);
  if (!strips_[0].drive.is_needed(settings.drive) && !strips_[0].filter.is_needed(cuts)) return;
  const size_t channels = kSoundLayers * layers[0].size();
  const size_t width = ambisonic_ ? layers[0].size() : kAbreast;
  const auto block = [&](size_t channel) -> Block& {
    return ambisonic_ ? layers[channel / width][channel % width]
                      : layers[channel % kSoundLayers][channel / kSoundLayers];
  };
  for (size_t first = 0; first < channels; first += width) {
    const size_t count = std::min(width, channels - first);
    Block spare{};
    std::array<Block*, kAbreast> lanes;
    for (size_t lane = 0; lane < kAbreast; ++lane) lanes[lane] = lane < count ? &block(first + lane) : &spare;
    Frames frames;
    interleave(lanes, frames);
    Strip& strip = strips_[first / width];
    strip.drive.render(settings.drive, kBlockSize / sample_rate_, frames, ambisonic_);
    strip.filter.render(cuts, frames);
    separate(frames, lanes);
  }
}

}  // namespace flocksong
