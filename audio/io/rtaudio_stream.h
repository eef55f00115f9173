// Devices and streams through RtAudio 5.2 or 6. All throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

std::vector<AudioDevice> list_rtaudio_devices(std::string_view api);
std::vector<AudioDevice> list_rtaudio_inputs(std::string_view api);

// At the device's `sample_rate`. RtAudio never says that a device has gone; `is_lost` may know.
std::unique_ptr<AudioStream> open_rtaudio_stream(const AudioDevice& device, StreamRequest request,
                                                 std::function<bool()> is_lost = {});
// Its first channel.
std::unique_ptr<AudioStream> open_rtaudio_input(const AudioDevice& device, Listener listener);

}  // namespace flocksong
