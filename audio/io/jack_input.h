// JACK's inputs, which are its ports that give sound, and a stream from one. Both throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

std::vector<AudioDevice> list_jack_inputs();
// With no name, its port is left for a patch bay to connect.
std::unique_ptr<AudioStream> open_jack_input(const AudioDevice& device, Listener listener);

}  // namespace flocksong
