#include "audio/tempo/grid.h"

#include "audio/tempo/note_values.h"

namespace flocksong {
namespace {

constexpr double kNoticeS = 0.017;  // The picture and MIDI get as much as they do of a free grain.
constexpr double kTogetherS = 0.015;
constexpr double kJumpS = 0.05;
constexpr float kMostAccent = 8;  // In power, over the strongest grain alone.

}  // namespace

Beats next_line(Beats beat, const TempoSettings& settings) {
  const NoteValueRow& grid = row_of(settings.grid);
  const double pair = 2 * grid.length.count;
  const double first = pair * std::floor(beat.count / pair);
  const double second = first + grid.length.count * (grid.swings ? 1 + settings.swing / 2.0 : 1);
  return {beat.count <= first ? first : (beat.count <= second ? second : first + pair)};
}

Grid::Grid() {
  // Sized and then emptied, so that its pages are in memory before the first callback.
  meetings_.resize(kMostGrains);
  silence();
}

void Grid::Meeting::join(const Grain& grain) {
  power += grain.strike.gain * grain.strike.gain;
  Grain* rival = std::ranges::find_if(
      strongest, [&](const Grain& other) { return std::abs(other.strike.hz / grain.strike.hz - 1) < 0.02F; });
  if (rival == strongest.end() && !strongest.full()) {
    strongest.push_back(grain);
    return;
  }
  if (rival == strongest.end())
    rival = std::ranges::min_element(strongest, {}, [](const Grain& other) { return other.strike.gain; });
  if (grain.strike.gain > rival->strike.gain) *rival = grain;
}

Grid::Few Grid::Meeting::accent() const {
  float most = 1e-20F;
  float kept = 1e-20F;
  for (const Grain& grain : strongest) {
    most = std::max(most, grain.strike.gain * grain.strike.gain);
    kept += grain.strike.gain * grain.strike.gain;
  }
  const float stress = std::clamp(std::sqrt(power / most), 1.0F, kMostAccent);
  Few few = strongest;
  for (Grain& grain : few) {
    grain.strike.gain *= std::sqrt(stress * most / kept);
    for (float* firmness : {&grain.strike.hardness, &grain.strike.force})
      *firmness = std::min(*firmness + 0.1F * std::log2(stress), 1.0F);
  }
  return few;
}

void Grid::hold(const Grain& grain, const TempoSettings& settings, const BeatClock& clock) {
  const Beats own = clock.beat_at(grain.strike.at);
  // A line that has been released is closed, or a late grain would be a second blow on it.
  const Beats line = next_line(std::max(own, clock.beat_at(released_until_)), settings);
  const Beats due{std::lerp(own.count, line.count, double{settings.pull})};
  const double together = clock.beats_in(kTogetherS * settings.pull).count;
  const auto meeting = std::ranges::find_if(
      meetings_, [&](const Meeting& other) { return std::abs((other.due - due).count) <= together; });
  if (meeting != meetings_.end()) {
    meeting->join(grain);
  } else if (meetings_.size() < kMostGrains) {
    meetings_.emplace_back(Meeting{due}).join(grain);
  }
}

// When the song jumps, what was waiting takes the next line of the new place.
void Grid::follow(SampleTime now, const TempoSettings& settings, const BeatClock& clock) {
  const Beats beat = clock.beat_at(now);
  const Beats moved = beat - std::exchange(last_beat_, beat);
  released_until_ = now + kBlockTime + samples_in(kNoticeS, clock.sample_rate);
  if (std::abs(clock.seconds_of(moved)) < kJumpS) return;
  for (Meeting& meeting : meetings_)
    meeting.due = draws(settings, clock) ? next_line(meeting.due + moved, settings) : meeting.due + moved;
}

}  // namespace flocksong
