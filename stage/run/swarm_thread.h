// Runs the source a little ahead of the sound, and keeps its latest steps for the window.
#pragma once

#include "stage/devices/udp_socket.h"
#include "stage/engine/feeder.h"
#include "stage/run/readout.h"

namespace flocksong {

class SwarmThread {
 public:
  struct Links {
    std::function<SwarmOrders()> drain_orders;
    std::function<void(const SoundEvent&)> mirror;
    const SoundOutput& sound;
    const UdpSocket* osc_out;
    bool keep_snapshots;
  };
  SwarmThread(Source& source, Player& player, int sample_rate, Links links);

  // For any thread.
  void describe(Readout& readout) const;
  // Oldest first.
  std::vector<std::shared_ptr<const Snapshot>> snapshots() const;
  // How far the source's time had slipped when it ran out, once it has.
  std::optional<SampleTime> final_slip() const;

 private:
  void run(const std::stop_token& stop);
  bool feed();
  void note_step(const Observation& observation, const Cue& cue, SampleTime at);

  Source& source_;
  Player& player_;
  int sample_rate_;
  Links links_;
  Feeder feeder_;
  bool resting_ = false;
  std::chrono::steady_clock::time_point step_began_;

  mutable std::mutex mutex_;
  std::deque<std::shared_ptr<const Snapshot>> snapshots_;
  Measures swarm_;
  int flocks_ = 0;
  float encounters_a_second_ = 0;
  float load_ = 0;
  SampleTime last_step_at_ = 0;
  std::optional<SampleTime> final_slip_;
  std::jthread thread_;
};

}  // namespace flocksong
