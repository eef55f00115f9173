#include "audio/speakers/master.h"

namespace flocksong {

Master::Master(const Layout& layout, float sample_rate, float ceiling_db, bool keep_stems)
    : block_s_(kBlockSize / sample_rate),
      ceiling_db_(ceiling_db),
      heard_ceiling_db_(ceiling_db),
      sum_(layout.panned().size()),
      outputs_(keep_stems ? 1 + kStems : 1, {"mix", Bus(layout.channels()), Router(layout, sample_rate),
                                             Limiter(sample_rate, layout.channels())}),
      test_(layout, sample_rate) {
  for (size_t stem = 0; stem + 1 < outputs_.size(); ++stem) outputs_[stem + 1].name = kStemNames[stem];
}

// A fade ends on time from wherever it starts.
void Master::fade(bool in, float seconds) {
  constexpr float kShortestS = 0.02F;
  fade_per_block_ = ((in ? 1.0F : 0.0F) - fade_) * block_s_ / std::max(seconds, kShortestS);
}

void Master::render(const std::array<Bus, kStems>& stems, const SoundSettings& settings) {
  fade_ = std::clamp(fade_ + fade_per_block_, 0.0, 1.0);
  testing_ = std::clamp(testing_ + (settings.speaker_test ? block_s_ : -block_s_) / 0.05F, 0.0F, 1.0F);
  heard_ceiling_db_ += std::clamp(ceiling_db_ - heard_ceiling_db_, -60 * block_s_, 20 * block_s_);
  // A lower ceiling lowers the level with it, so that the limiter still seldom works.
  const float gain =
      level_gain(settings.master_db) * fade_gain() * amplitude(heard_ceiling_db_ - kDefaultCeilingDb);
  const float music_gain = gain * smoothstep(1 - testing_);

  sum_ = stems[kDrones];
  for (size_t speaker = 0; speaker < sum_.size(); ++speaker) {
    mix(stems[kGrains][speaker], 1, 1, sum_[speaker]);
    mix(stems[kReverb][speaker], 1, 1, sum_[speaker]);
  }
  Output& whole = outputs_.front();
  whole.router.render(sum_, music_gain, whole.channels);
  if (testing_ > 0) {
    test_.render(gain * smoothstep(testing_), whole.channels);
  } else {
    test_.restart();
  }
  whole.limiter.render(whole.channels, ceiling());
  for (size_t stem = 0; stem + 1 < outputs_.size(); ++stem) {
    Output& output = outputs_[stem + 1];
    output.router.render(stems[stem], music_gain, output.channels);
    output.limiter.follow(whole.limiter, output.channels);
  }
}

}  // namespace flocksong
