// A bat's calls are too high to hear, and too high for a sample to hold.
#pragma once

#include <string>

namespace flocksong {

// How many times slower a plain file must be played to be heard: 1, or a power of two. Throws BadInput.
int slowing_for(const std::string& source, const std::string& shown);

}  // namespace flocksong
