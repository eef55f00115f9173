// Tracking files in the window: what was made of them, and the few choices that they may need.
#pragma once

#include <future>

#include "stage/view/widgets/command_widgets.h"

namespace flocksong {

class TrackSection {
 public:
  // Reads them beside the sound. Throws BadInput.
  void open(Live& live, std::vector<Path> files, TrackOptions options = {});
  // In every frame. Once they are read, they take this run's place.
  void follow(Live& live, std::string& complaint);
  void draw(const CommandWidgets& widgets);

 private:
  void draw_choices(const CommandWidgets& widgets, const TrackTable& table);

  std::future<PreparedRun> reading_;
};

}  // namespace flocksong
