// Draws a render's frames as the window would, with no display.
#pragma once

#include <glm/ext/vector_int2.hpp>

#include "stage/run/offline/painter.h"

namespace flocksong {

// Throws std::runtime_error.
std::unique_ptr<Painter> open_film(glm::ivec2 size);

}  // namespace flocksong
