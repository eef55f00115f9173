// Finds the user's files that would break if a preset lost its name.
#pragma once

#include "stage/base/files.h"

namespace flocksong {

// The shows, controller maps and presets that name it, among the .toml files in `folders`.
std::set<Path> files_naming_preset(const std::string& name, const std::set<Path>& folders);

}  // namespace flocksong
