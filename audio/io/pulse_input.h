// PulseAudio's sources, and a stream from one. Both throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

std::vector<AudioDevice> list_pulse_inputs();
// RtAudio's would wait in a read for ever on a frozen server, and the output could then not be opened again.
std::unique_ptr<AudioStream> open_pulse_input(const AudioDevice& device, Listener listener);

}  // namespace flocksong
