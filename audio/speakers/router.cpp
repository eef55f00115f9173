#include "audio/speakers/router.h"

#include "core/space.h"

namespace flocksong {

Router::Router(const Layout& layout, float sample_rate)
    // Four poles here are 6 dB down near 110 Hz.
    : bass_share_(approach(1 / sample_rate, 1 / (kTau * 170))) {
  const auto feed = [&](const Speaker& speaker) {
    return Feed{static_cast<size_t>(speaker.channel - 1), amplitude(speaker.trim_db),
                std::vector<float>(std::lround(speaker.delay_ms * sample_rate / 1000))};
  };
  if (layout.encoding == Encoding::binaural) binaural_.emplace(*layout.head, static_cast<int>(sample_rate));
  for (const Speaker& speaker : layout.panned()) feeds_.push_back(feed(speaker));
  for (const Speaker& speaker : layout.speakers) {
    if (speaker.subwoofer && !speaker.dead) subwoofers_.push_back(feed(speaker));
  }
}

void Router::Feed::render(Block sound, float gain, std::span<Block> channels) {
  if (!delay.empty()) {
    for (float& sample : sound) {
      std::swap(sample, delay[next]);
      if (++next == delay.size()) next = 0;
    }
  }
  ramp.mix(sound, gain * trim, channels[channel]);
}

Block Router::bass_of(std::span<const Block> speakers) {
  Block bass{};
  for (const Block& speaker : speakers) mix(speaker, 0.7F, bass);
  for (float& sample : bass) {
    for (float& pole : bass_) sample = pole += (sample - pole) * bass_share_;
  }
  return bass;
}

void Router::render(std::span<const Block> speakers, float gain, std::span<Block> channels) {
  clear(channels);
  std::array<Block, kEars> ears;
  if (binaural_) speakers = ears = binaural_->render(speakers);
  for (size_t i = 0; i < feeds_.size(); ++i) feeds_[i].render(speakers[i], gain, channels);
  if (subwoofers_.empty()) return;
  const Block bass = bass_of(speakers);
  for (Feed& subwoofer : subwoofers_) subwoofer.render(bass, gain, channels);
}

}  // namespace flocksong
