#include "audio/io/rtaudio_stream.h"

#include <RtAudio.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <numeric>

#include "audio/io/dropout_gauge.h"

namespace flocksong {
namespace {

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

enum class Way : uint8_t { out, in };

// By RtAudio's id, which is good only until the list changes.
std::map<unsigned, AudioDevice> devices_of(RtAudio& audio, std::string_view api, Way way) {
  std::map<unsigned, AudioDevice> devices;
  // RtAudio takes another API when the one asked for is not compiled in.
  if (audio.getCurrentApi() != api_named(api)) return devices;
  for (const unsigned id : device_ids(audio)) {
    const RtAudio::DeviceInfo info = audio.getDeviceInfo(id);
    const unsigned channels = way == Way::in ? info.inputChannels : info.outputChannels;
    if (channels == 0 || info.sampleRates.empty()) continue;
    const bool usual = std::ranges::count(info.sampleRates, unsigned{kUsualRate}) > 0;
    const unsigned rate = usual ? kUsualRate : std::max(info.preferredSampleRate, info.sampleRates.front());
    devices[id] = {std::string(api), info.name, static_cast<int>(channels), static_cast<int>(rate),
                   way == Way::in ? info.isDefaultInput : info.isDefaultOutput};
  }
  return devices;
}

class RtAudioStream : public AudioStream {
 public:
  // With a listener it is an input.
  RtAudioStream(const AudioDevice& device, StreamRequest request, Listener listener,
                std::function<bool()> is_lost)
      : request_(std::move(request)),
        listener_(std::move(listener)),
        is_lost_(std::move(is_lost)),
        buffer_frames_(static_cast<unsigned>(request_.buffer_frames)),
        audio_(connect(device.api)) {
    const auto devices = devices_of(*audio_, device.api, listener_ ? Way::in : Way::out);
    const auto found =
        std::ranges::find_if(devices, [&](const auto& other) { return other.second.name == device.name; });
    if (found == devices.end()) throw std::runtime_error("it has gone");

    RtAudio::StreamParameters own;
    own.deviceId = found->first;
    own.nChannels = static_cast<unsigned>(request_.channels);
    RtAudio::StreamOptions options;
    options.streamName = kClientName;
    options.numberOfBuffers = 4;  // Unset, PulseAudio adds 145 ms.
    options.flags = device.api == "alsa" ? RTAUDIO_SCHEDULE_REALTIME : 0;
    options.priority = 60;
    checked(*audio_, [&] {
      return audio_->openStream(listener_ ? nullptr : &own, listener_ ? &own : nullptr, RTAUDIO_FLOAT32,
                                static_cast<unsigned>(device.sample_rate), &buffer_frames_,
                                listener_ ? hear : fill, this, &options);
    });
    sample_rate_ = static_cast<int>(audio_->getStreamSampleRate());
  }

  void start() override {
    started_ = true;
    checked(*audio_, [&] { return audio_->startStream(); });
  }
  int sample_rate() const override { return sample_rate_; }
  int buffer_frames() const override { return static_cast<int>(buffer_frames_); }
  bool is_lost() const override { return is_lost_ && is_lost_(); }

 private:
  static int fill(void* samples, void* /*input*/, unsigned frames, double /*time*/,
                  RtAudioStreamStatus /*status*/, void* self) {
    auto& stream = *static_cast<RtAudioStream*>(self);
    if (!stream.started_) return 0;
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    const bool dropout = stream.gauge_.note(now.count(), static_cast<double>(frames) / stream.sample_rate_);
    stream.request_.fill({static_cast<float*>(samples), size_t{frames} * stream.request_.channels}, dropout);
    return 0;
  }

  static int hear(void* /*output*/, void* samples, unsigned frames, double /*time*/,
                  RtAudioStreamStatus /*status*/, void* self) {
    auto& stream = *static_cast<RtAudioStream*>(self);
    if (stream.started_) stream.listener_({static_cast<const float*>(samples), frames});
    return 0;
  }

  StreamRequest request_;
  Listener listener_;
  std::function<bool()> is_lost_;
  unsigned buffer_frames_;
  int sample_rate_ = 0;
  DropoutGauge gauge_;
  // RtAudio's thread runs from the opening, and looks at its own state with no lock. This puts all that
  // was set up since before the first callback.
  std::atomic<bool> started_ = false;
  // Last, so that it stops calling before the rest is gone. Never stopStream, which waits for a frozen
  // server.
  std::unique_ptr<RtAudio> audio_;
};

std::vector<AudioDevice> list(std::string_view api, Way way) {
  std::vector<AudioDevice> devices;
  for (auto& [id, device] : devices_of(*connect(api), api, way)) devices.push_back(std::move(device));
  return devices;
}

}  // namespace

std::vector<AudioDevice> list_rtaudio_devices(std::string_view api) { return list(api, Way::out); }
std::vector<AudioDevice> list_rtaudio_inputs(std::string_view api) { return list(api, Way::in); }

std::unique_ptr<AudioStream> open_rtaudio_stream(const AudioDevice& device, StreamRequest request,
                                                 std::function<bool()> is_lost) {
  return std::make_unique<RtAudioStream>(device, std::move(request), nullptr, std::move(is_lost));
}

std::unique_ptr<AudioStream> open_rtaudio_input(const AudioDevice& device, Listener listener) {
  return std::make_unique<RtAudioStream>(device, StreamRequest{.channels = 1, .buffer_frames = 512},
                                         std::move(listener), nullptr);
}

}  // namespace flocksong
