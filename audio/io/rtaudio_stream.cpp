#include "audio/io/rtaudio_stream.h"

#include <RtAudio.h>

#include <atomic>
#include <chrono>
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

unsigned id_of(RtAudio& audio, const AudioDevice& device) {
  // RtAudio takes another API when the one asked for is not compiled in.
  for (const unsigned id :
       audio.getCurrentApi() == api_named(device.api) ? device_ids(audio) : std::vector<unsigned>()) {
    const RtAudio::DeviceInfo info = audio.getDeviceInfo(id);
    if (info.outputChannels > 0 && info.name == device.name) return id;
  }
  throw std::runtime_error("it has gone");
}

class RtAudioStream : public AudioStream {
 public:
  RtAudioStream(const AudioDevice& device, StreamRequest request, std::function<bool()> is_lost)
      : request_(std::move(request)),
        is_lost_(std::move(is_lost)),
        buffer_frames_(static_cast<unsigned>(request_.buffer_frames)),
        audio_(connect(device.api)) {
    RtAudio::StreamParameters own;
    own.deviceId = id_of(*audio_, device);
    own.nChannels = static_cast<unsigned>(request_.channels);
    RtAudio::StreamOptions options;
    options.streamName = kClientName;
    options.numberOfBuffers = 4;  // Unset, PulseAudio adds 145 ms.
    checked(*audio_, [&] {
      return audio_->openStream(&own, nullptr, RTAUDIO_FLOAT32, static_cast<unsigned>(device.sample_rate),
                                &buffer_frames_, fill, this, &options);
    });
    sample_rate_ = static_cast<int>(audio_->getStreamSampleRate());
  }

  void start() override {
    started_ = true;
    checked(*audio_, [&] { return audio_->startStream(); });
  }
  int sample_rate() const override { return sample_rate_; }
  int buffer_frames() const override { return static_cast<int>(buffer_frames_); }
  bool is_lost() const override { return is_lost_(); }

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

  StreamRequest request_;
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

}  // namespace

std::unique_ptr<AudioStream> open_rtaudio_stream(const AudioDevice& device, StreamRequest request,
                                                 std::function<bool()> is_lost) {
  return std::make_unique<RtAudioStream>(device, std::move(request), std::move(is_lost));
}

}  // namespace flocksong
