#include "audio/io/audio_device.h"

#include <RtAudio.h>
#include <alsa/asoundlib.h>
#include <jack/jack.h>

#include <algorithm>
#include <iostream>
#include <numeric>

namespace flocksong {
namespace {

constexpr unsigned kUsualRate = 48000;

void ignore_alsa(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                 const char* /*format*/, ...) {}

RtAudio::Api api_named(std::string_view name) { return RtAudio::getCompiledApiByName(std::string(name)); }

// Version 6 returns codes where 5 throws, and numbers its devices differently.
#if RTAUDIO_VERSION_MAJOR >= 6
std::unique_ptr<RtAudio> connect(std::string_view api) {
  return std::make_unique<RtAudio>(api_named(api),
                                   [](RtAudioErrorType /*type*/, const std::string& /*text*/) {});
}
std::vector<unsigned> device_ids(RtAudio& audio) { return audio.getDeviceIds(); }
template <class Call>
void checked(RtAudio& audio, Call call) {
  if (call() != RTAUDIO_NO_ERROR) throw std::runtime_error(audio.getErrorText());
}
#else
std::unique_ptr<RtAudio> connect(std::string_view api) { return std::make_unique<RtAudio>(api_named(api)); }
std::vector<unsigned> device_ids(RtAudio& audio) {
  std::vector<unsigned> ids(audio.getDeviceCount());
  std::iota(ids.begin(), ids.end(), 0);
  return ids;
}
template <class Call>
void checked(RtAudio& /*audio*/, Call call) {
  call();
}
#endif

std::vector<AudioDevice> devices_of(RtAudio& audio, std::string_view api) {
  std::vector<AudioDevice> devices;
  // RtAudio takes another API when the one asked for is not compiled in.
  if (audio.getCurrentApi() != api_named(api)) return devices;
  for (const unsigned id : device_ids(audio)) {
    const RtAudio::DeviceInfo info = audio.getDeviceInfo(id);
    if (info.outputChannels == 0 || info.sampleRates.empty()) continue;
    const bool usual =
        std::find(info.sampleRates.begin(), info.sampleRates.end(), kUsualRate) != info.sampleRates.end();
    const unsigned rate = usual ? kUsualRate : std::max(info.preferredSampleRate, info.sampleRates.front());
    devices.push_back({std::string(api), info.name, static_cast<int>(info.outputChannels),
                       static_cast<int>(rate), info.isDefaultOutput, id});
  }
  return devices;
}

}  // namespace

std::vector<AudioDevice> list_audio_devices(std::string_view api) {
  try {
    return devices_of(*connect(api), api);
  } catch (const std::exception&) {
    return {};
  }
}

void silence_device_libraries() {
  snd_lib_error_set_handler(ignore_alsa);
  jack_set_error_function([](const char* /*text*/) {});
  jack_set_info_function([](const char* /*text*/) {});
  std::cerr.rdbuf(nullptr);
}

struct AudioStream::Driver {
  std::unique_ptr<RtAudio> audio;
};

AudioStream::AudioStream(const AudioDevice& device, int channels, int buffer_frames, Callback callback)
    : callback_(std::move(callback)),
      channels_(channels),
      buffer_frames_(static_cast<unsigned>(buffer_frames)),
      driver_(std::make_unique<Driver>(Driver{connect(device.api)})) {
  RtAudio& audio = *driver_->audio;
  const auto devices = devices_of(audio, device.api);
  const auto found = std::find_if(devices.begin(), devices.end(),
                                  [&](const AudioDevice& other) { return other.name == device.name; });
  if (found == devices.end()) throw std::runtime_error("it has gone");

  RtAudio::StreamParameters output;
  output.deviceId = found->id;
  output.nChannels = static_cast<unsigned>(channels);
  RtAudio::StreamOptions options;
  options.streamName = "flocksong";
  options.numberOfBuffers = 4;  // Unset, PulseAudio adds 145 ms.
  options.flags = device.api == "alsa" ? RTAUDIO_SCHEDULE_REALTIME : 0;
  options.priority = 60;
  const RtAudioCallback fill = [](void* samples, void* /*input*/, unsigned frames, double /*time*/,
                                  RtAudioStreamStatus status, void* self) {
    auto& stream = *static_cast<AudioStream*>(self);
    stream.callback_({static_cast<float*>(samples), size_t{frames} * stream.channels_}, status != 0);
    return 0;
  };
  checked(audio, [&] {
    return audio.openStream(&output, nullptr, RTAUDIO_FLOAT32, found->sample_rate, &buffer_frames_, fill,
                            this, &options);
  });
}

// Never stopStream: after a change of JACK's buffer size it waits for a callback that does not come.
AudioStream::~AudioStream() = default;

void AudioStream::start() {
  checked(*driver_->audio, [&] { return driver_->audio->startStream(); });
}

int AudioStream::sample_rate() const { return static_cast<int>(driver_->audio->getStreamSampleRate()); }

}  // namespace flocksong
