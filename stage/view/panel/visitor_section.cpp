#include "stage/view/panel/visitor_section.h"

#include "stage/base/bad_input.h"

namespace flocksong {

void VisitorSection::mark_corner(const CommandWidgets& widgets, glm::vec2 place) {
  marked_.insert(marked_.end(), {place.x, place.y});
  Corners corners;
  if (marked_.size() < corners.size()) return;
  std::ranges::copy(std::exchange(marked_, {}), corners.begin());
  widgets.attempt([&] {
    if (!calibration_of(corners)) throw BadInput("Those corners do not go round a shape. Mark them again.");
    const ParamId first = parameter_id("sensor.top_left_x");
    for (size_t index = 0; index < corners.size(); ++index)
      widgets.live.send(SetParameter{static_cast<ParamId>(first + index), corners[index]});
    widgets.live.notify(fmt::format(
        "For the show's file: corners = [[{:.3f}, {:.3f}], [{:.3f}, {:.3f}], [{:.3f}, {:.3f}], [{:.3f}, "
        "{:.3f}]]",
        corners[0], corners[1], corners[2], corners[3], corners[4], corners[5], corners[6], corners[7]));
  });
}

void VisitorSection::draw(const CommandWidgets& widgets) {
  const Readout& readout = widgets.readout;
  widgets.group("visitors", fmt::format("Visitors: {}", readout.visitors));
  std::string corner(kCornerNames[marked_.size() / 2]);
  std::ranges::replace(corner, '_', ' ');
  if (!readout.sensed_place) {
    text(fmt::format("To calibrate a sensor, stand alone where the picture's {} is.", corner), kFaintInk);
  } else if (chip(fmt::format("This is the {} corner", corner), !marked_.empty(), column_width(1))) {
    mark_corner(widgets, *readout.sensed_place);
  }
  widgets.group("sensor", "");
}

}  // namespace flocksong
