// The top of the panel, which is the same under every tab: what is playing, what comes next, and the voices.
#pragma once

#include "stage/view/widgets/command_widgets.h"

namespace flocksong {

// Or the scenes, in a set list.
void draw_presets(const CommandWidgets& widgets);
// A bar for each voice, low notes first, in its flock's colour.
void draw_voices(const Readout& readout);

}  // namespace flocksong
