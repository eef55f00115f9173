#include "stage/view/sky/scene_view.h"

#include "stage/view/sky/annotations.h"

namespace flocksong {

SceneView::SceneView(const PreparedRun& run)
    : step_s_(run.setup.sound.source_scale.step_s),
      cameras_(run.setup.sound.source_scale.bounds, run.tracker != nullptr) {}

void SceneView::advance(const Live& live, const Readout& readout, float elapsed_s) {
  settings_ = readout.patch.settings();
  const double rate = readout.sample_rate;
  const double behind =
      static_cast<double>(readout.now - readout.sound.burst) - (heard_at_ += elapsed_s * rate);
  heard_at_ += behind * (std::abs(behind) > rate / 4 ? 1 : approach(elapsed_s, 0.5F));

  const bool changing = caption_ != readout.caption;
  caption_alpha_ = std::clamp(caption_alpha_ + (changing ? -2 * elapsed_s : elapsed_s), 0.0F, 1.0F);
  if (changing && caption_alpha_ == 0) caption_ = readout.caption;

  const auto snapshots = live.snapshots();
  if (snapshots.empty()) return;
  const bool still = settings_.view.reduced_motion;
  const Observation& newest = snapshots.back()->observation;
  const std::string subject = fmt::format("{} {} {} {}", readout.preset, static_cast<int>(newest.space),
                                          static_cast<int>(settings_.view.colouring), newest.swarm.count > 0);
  if (std::exchange(still_of_, still ? subject : "") == subject && still) return;
  if (!still) time_s_ += elapsed_s;
  // A step late, as encounters sound, so that there is always a step on either side.
  frame_.update(snapshots, still ? INFINITY : heard_at_ - step_s_ * rate, settings_, elapsed_s,
                still ? kMostBirds : static_cast<size_t>(most_birds_));
  if (still) frame_.presence = 1;
  cameras_.follow(frame_, settings_.view.camera, still ? 100 : elapsed_s);
}

Lens SceneView::draw(Surface& surface, const Area& area, const Readout& readout) const {
  const std::vector<Lens> lenses = cameras_.lenses(frame_, settings_.view.camera, area);
  for (const Lens& lens : lenses) {
    surface.renderer().draw(frame_, lens, settings_.view, surface.size(), time_s_);
    annotate(frame_, lens, readout, settings_, heard_at_);
  }
  draw_legend(area, settings_.view);
  draw_notice(area, 0.82F, readout.tested_speaker.empty() ? caption_ : readout.tested_speaker,
              surface.large_font(), readout.tested_speaker.empty() ? caption_alpha_ : 1);
  return lenses.front();
}

void SceneView::note_drawing(float seconds) {
  constexpr float kSlowS = 0.03F;
  constexpr float kFewest = 2500;  // Below this it is not the birds that are slow.
  const auto shown = static_cast<float>(frame_.figures.size());
  if (seconds > kSlowS) most_birds_ = std::max(kFewest, 0.95F * std::min(most_birds_, shown));
  if (seconds < kSlowS / 2) most_birds_ = std::min<float>(kMostBirds, 1.01F * most_birds_);
}

}  // namespace flocksong
