#pragma once

#include <string>
#include <vector>

namespace flocksong {

// Rows of modules, true for dark, with the quiet border that a reader needs. Empty if the text is too long.
std::vector<std::vector<bool>> qr_code_of(const std::string& text);

}  // namespace flocksong
