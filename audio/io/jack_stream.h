// JACK's devices, which are its clients that take sound, and a stream to one. Both throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

std::vector<AudioDevice> list_jack_devices();
std::unique_ptr<AudioStream> open_jack_stream(const AudioDevice& device, StreamRequest request);

}  // namespace flocksong
