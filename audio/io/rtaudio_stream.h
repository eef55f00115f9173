// A stream through RtAudio 5.2 or 6. All throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

// At the device's `sample_rate`. RtAudio never says that a device has gone; `is_lost` may know.
std::unique_ptr<AudioStream> open_rtaudio_stream(const AudioDevice& device, StreamRequest request,
                                                 std::function<bool()> is_lost);

}  // namespace flocksong
