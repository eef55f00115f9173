// PulseAudio's sinks, and a stream to one. Both throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

std::vector<AudioDevice> list_pulse_devices();

// At the sink's own rate, since a server's resampling would not keep the ceiling.
std::unique_ptr<AudioStream> open_pulse_stream(const AudioDevice& device, StreamRequest request);

}  // namespace flocksong
