// Visitors, and the calibration of their sensor.
#pragma once

#include "stage/view/widgets/command_widgets.h"

namespace flocksong {

class VisitorSection {
 public:
  void draw(const CommandWidgets& widgets);

 private:
  void mark_corner(const CommandWidgets& widgets, glm::vec2 place);

  std::vector<float>
      marked_;  // The corners act together, since some of the old and some of the new are no shape.
};

}  // namespace flocksong
