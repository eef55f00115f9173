// The panel's Map tab: what each measure is heard as.
#pragma once

#include "stage/view/widgets/command_widgets.h"

namespace flocksong {

void draw_map_tab(const CommandWidgets& widgets);

}  // namespace flocksong
