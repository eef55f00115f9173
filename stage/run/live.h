// The engine in real time, with all of its threads. Every call is for any thread but the audio's.
#pragma once

#include "stage/devices/device_keeper.h"
#include "stage/engine/controls.h"
#include "stage/midi/mpe_output.h"
#include "stage/run/health_reporter.h"
#include "stage/run/swarm_thread.h"

namespace flocksong {

struct LiveOptions {
  DeviceOptions devices;
  Path recording;
  Path take;
  Path status;
  std::optional<double> seconds;
  bool window = false;                // Someone will ask for snapshots, and may press the record key.
  std::optional<AudioDevice> device;  // If one has been found already.
};

class Live {
 public:
  // It is playing when this returns.
  Live(PreparedRun run, LiveOptions options);
  // Closes the files first, and the devices last, which may block on a frozen server.
  ~Live() = default;

  // Throws BadInput if the command makes no sense.
  void send(const Command& command);
  // For learning and binding, which change no sound.
  void edit_bindings(const std::function<void(MidiMapper&)>& edit);
  void save_preset(std::string_view name, std::string_view description);
  void toggle_recording() { recorder_->toggle_recording(); }
  // Keeps the old show, and says why, if the new one is bad.
  void reload_show();

  // Fades out, and ends the recording and the take. After `close_files` it can only be destroyed.
  void finish(float fade_s);
  bool finished() const { return finished_; }
  void close_files();

  Readout readout() const;
  std::vector<std::shared_ptr<const Snapshot>> snapshots() const { return swarm_->snapshots(); }
  SampleTime now() const { return player_.now(); }
  const PreparedRun& run() const { return run_; }

 private:
  void conduct();
  void read_osc();
  std::string speaker_on(int channel) const;
  void read_meters(double now_s);
  void send_midi(double now_s);
  void keep_ending();
  void end_in(double seconds, bool fade);
  void save_bindings();

  PreparedRun run_;
  LiveOptions options_;
  int sample_rate_;
  Wakeup wakeup_;
  std::optional<UdpSocket> osc_in_, osc_out_;
  Player player_;
  MidiQueues queues_;

  mutable std::mutex mutex_;  // Guards from here to `end_at_`.
  Controls controls_;
  MpeOutput mpe_;
  Meters meters_;
  std::deque<SoundingGrain> grains_;
  float level_ = 0;
  SampleTime last_heard_at_ = 0;
  std::optional<SampleTime> end_at_;

  uint64_t saved_bindings_ = 0;  // The health reporter's own.
  std::atomic<bool> finished_ = false;

  // In the reverse of the order in which they must stop.
  SoundOutput sound_;
  std::optional<DeviceKeeper> keeper_;
  std::optional<Recorder> recorder_;
  std::optional<SwarmThread> swarm_;
  std::optional<HealthReporter> health_;
  std::jthread conductor_thread_;
};

}  // namespace flocksong
