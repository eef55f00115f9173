// The panel's Set tab: what it takes to play with others.
#pragma once

#include "stage/view/widgets/command_widgets.h"

namespace flocksong {

void draw_set_tab(const CommandWidgets& widgets);

}  // namespace flocksong
