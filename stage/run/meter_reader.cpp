#include "stage/run/meter_reader.h"

#include "stage/base/log.h"

namespace flocksong {

void MeterReader::note(const Meters& meters) {
  const bool next_speaker = meters.tested_channel != meters_.tested_channel && meters.tested_channel != 0;
  meters_ = meters;
  level_ = std::max(meters.peak, level_ * 0.95F);
  if (next_speaker) log("speaker test: " + tested_speaker());
}

void MeterReader::note(const SoundingGrain& grain) {
  constexpr size_t kGrainsKept = 96;
  if (grains_.size() == kGrainsKept) grains_.pop_front();
  grains_.push_back(grain);
}

void MeterReader::judge_silence(const Conductor& conductor, SampleTime now) {
  constexpr float kAudible = 1e-4F;
  const bool hushed = !conductor.faded_in() || meters_.fade < 0.5F || !meters_.calls_for_sound;
  if (level_ > kAudible * amplitude(ceiling_db_) || hushed) last_heard_at_ = now;
}

std::string MeterReader::tested_speaker() const {
  for (const Speaker& speaker : layout_.speakers) {
    if (speaker.channel == meters_.tested_channel)
      return fmt::format("{}, on channel {}", speaker.name, speaker.channel);
  }
  return "";
}

void MeterReader::describe(Readout& readout) const {
  readout.meters = meters_;
  readout.tested_speaker = tested_speaker();
  readout.grains = grains_;
  readout.level_db = 20 * std::log10(std::max(level_, 1e-6F));
  readout.last_heard_at = last_heard_at_;
}

}  // namespace flocksong
