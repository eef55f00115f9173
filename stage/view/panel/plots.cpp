#include "stage/view/panel/plots.h"

#include <algorithm>

#include "stage/view/panel/widgets.h"

namespace flocksong {
namespace {

struct Series {
  std::string_view label;
  float least_top;
  int decimals;
  float (*read)(const Readout&);
};

constexpr std::array<Series, 9> kPlotted{{
    {"Flocks", 4, 0, [](const Readout& r) { return static_cast<float>(r.flocks); }},
    {"Encounters a second", 10, 0, [](const Readout& r) { return r.encounters_a_second; }},
    {"Polarization of the swarm", 1, 2, [](const Readout& r) { return r.swarm.polarization; }},
    {"Speed, px/s", 10, 0, [](const Readout& r) { return r.swarm.speed; }},
    {"Diameter, px", 10, 0, [](const Readout& r) { return r.swarm.diameter; }},
    {"Elongation", 1, 2, [](const Readout& r) { return r.swarm.elongation; }},
    {"Share braking", 1, 2, [](const Readout& r) { return r.swarm.braking; }},
    {"Fear", 0.2F, 2, [](const Readout& r) { return r.swarm.fear; }},
    {"Grains sounding", 10, 0, [](const Readout& r) { return static_cast<float>(r.meters.grains); }},
}};

}  // namespace

void Plots::note(const Readout& readout) {
  constexpr int kPointsASecond = 5;
  const int64_t due = readout.now * kPointsASecond / readout.sample_rate;
  for (noted_ = std::max<int64_t>(noted_, due - kPoints); noted_ < due; ++noted_) {
    for (size_t i = 0; i < kSeries; ++i) series_[i][noted_ % kPoints] = kPlotted[i].read(readout);
  }
}

void Plots::draw() const {
  text("The last minute.", kFaintInk);
  for (size_t i = 0; i < kSeries; ++i) {
    const auto& values = series_[i];
    text(fmt::format("{}: {:.{}f}", kPlotted[i].label, values[(noted_ + kPoints - 1) % kPoints],
                     kPlotted[i].decimals));
    const float top =
        1.05F * std::max(kPlotted[i].least_top, *std::max_element(values.begin(), values.end()));
    ImGui::PushID(static_cast<int>(i));
    ImGui::PlotLines("##plot", values.data(), kPoints, static_cast<int>(noted_ % kPoints), nullptr, 0, top,
                     {column_width(1), 2.6F * ImGui::GetFontSize()});
    ImGui::PopID();
  }
}

}  // namespace flocksong
