// A tracking file as lines of UTF-8, with cells.
#pragma once

#include "stage/base/line_reader.h"

namespace flocksong {

// A GPX file becomes a table of its points. Throws BadInput.
LineReader open_table(const Path& path);

// One spelling for letters that can be written in two ways, as macOS and Windows do with an umlaut.
std::string composed(const std::string& name);

}  // namespace flocksong
