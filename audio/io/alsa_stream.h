// Cards and streams through libasound. All throw std::runtime_error.
#pragma once

#include "audio/io/audio_device.h"

namespace flocksong {

// Each way is probed alone, so a card that is playing still lists its input.
std::vector<AudioDevice> list_alsa_devices();
std::vector<AudioDevice> list_alsa_inputs();

// At the device's `sample_rate`, in whichever format of samples it has.
std::unique_ptr<AudioStream> open_alsa_stream(const AudioDevice& device, StreamRequest request);
// Its first channel.
std::unique_ptr<AudioStream> open_alsa_input(const AudioDevice& device, Listener listener);

}  // namespace flocksong
