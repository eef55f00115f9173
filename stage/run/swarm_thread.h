// Runs the source a little ahead of the sound, and keeps its latest steps for the window.
#pragma once

#include "stage/devices/udp_socket.h"
#include "stage/engine/engine.h"
#include "stage/run/readout.h"

namespace flocksong {

class SwarmThread {
 public:
  struct Links {
    const SoundOutput& sound;
    Recorder& recorder;
    Timeline* timeline;
    const UdpSocket* osc_out;
    bool keep_snapshots;
  };
  SwarmThread(Engine& engine, Links links);

  // For any thread.
  void describe(Readout& readout) const;
  // Oldest first.
  std::vector<std::shared_ptr<const Snapshot>> snapshots() const;
  Framing framing() const;
  // Once the source has run out, where the end of its length falls on the sound's clock.
  std::optional<SampleTime> end_of(SourceTime length) const;
  // What stopped the thread, if anything did.
  std::exception_ptr failure() const { return ended_ ? failure_ : nullptr; }

 private:
  void run(const std::stop_token& stop);
  bool feed();
  void note_step(const Observation& observation, const Cue& cue, SampleTime at);

  Feeder& feeder_;
  Source& source_;
  const Player& player_;
  int sample_rate_;
  Links links_;
  std::chrono::steady_clock::time_point step_began_;

  mutable std::mutex mutex_;
  std::deque<std::shared_ptr<const Snapshot>> snapshots_;
  Framing framing_;
  SourceScale source_scale_;
  Measures swarm_;
  Slices slices_;
  int flocks_ = 0;
  float encounters_a_second_ = 0;
  float load_ = 0;
  SampleTime last_step_at_;
  std::exception_ptr failure_;
  std::atomic<bool> ended_ = false;  // The thread no longer touches the feeder or the failure.
  std::jthread thread_;
};

}  // namespace flocksong
