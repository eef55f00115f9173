// A connection to PulseAudio, or to PipeWire's PulseAudio. No call waits long for a frozen server.
#pragma once

#include <pulse/pulseaudio.h>

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace flocksong {

class PulseClient {
 public:
  struct Sink {
    uint32_t index;
    std::string name;
    std::string description;
    int sample_rate;
    pa_channel_map channels;
    bool has_fixed_fragments;
    bool is_default;
  };

  // Throws std::runtime_error if no server answers.
  PulseClient();
  PulseClient(const PulseClient&) = delete;
  PulseClient& operator=(const PulseClient&) = delete;
  ~PulseClient() = default;

  // As they were when it connected.
  const std::vector<Sink>& sinks() const { return sinks_; }

  // From now on `is_lost` tells of this sink's going, as well as the server's.
  void watch(const Sink& sink) { watched_ = sink.index; }
  bool is_lost() const { return lost_; }

  // Every call into the library must hold this lock, as its callbacks do.
  void lock() { pa_threaded_mainloop_lock(loop_.get()); }
  void unlock() { pa_threaded_mainloop_unlock(loop_.get()); }
  pa_context* context() const { return context_.get(); }
  // Asks under the lock until it is so. Throws std::runtime_error if the server fails, or takes too long.
  void wait_until(const std::function<bool()>& done);

 private:
  void list_sinks();

  std::vector<Sink> sinks_;
  std::string default_sink_;
  bool listed_ = false;
  std::atomic<uint32_t> watched_ = PA_INVALID_INDEX;
  std::atomic<bool> lost_ = false;
  std::unique_ptr<pa_threaded_mainloop, void (*)(pa_threaded_mainloop*)> loop_;
  std::unique_ptr<pa_context, std::function<void(pa_context*)>> context_;
};

}  // namespace flocksong
