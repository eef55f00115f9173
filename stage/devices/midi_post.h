// Where MIDI waits between the ports and the conductor's thread.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "stage/base/doorbell.h"
#include "stage/base/ring.h"
#include "stage/midi/midi_desk.h"

namespace flocksong {

// The name under which messages to our own input port arrive.
constexpr std::string_view kOwnMidiPort = "flocksong-midi:in";

class MidiPost {
 public:
  // One input port's messages, written by its real-time thread.
  struct Inbox {
    Inbox(std::string name, const Doorbell& doorbell) : device(std::move(name)), bell(doorbell) {}

    std::string device;
    const Doorbell& bell;
    Ring<MidiMessage> messages{16384};
    std::atomic<bool> closed = false;
    bool announced = false;
  };
  struct Letter {
    std::string device;  // Empty for the --midi-out port.
    MidiMessage message;
  };

  explicit MidiPost(const Doorbell& arrivals) : arrivals_(arrivals) {}

  // For the devices' thread.
  std::shared_ptr<Inbox> open_inbox(std::string device);
  std::vector<Letter> collect(size_t most);
  void set_output_connected(bool connected);
  // What arrives at our own port is from this device, and takes its map.
  void note_wired_by_hand(const std::string& device);
  void wait(int milliseconds) const { departures_.wait(milliseconds); }

  // For the conductor's thread.
  void deliver(MidiDesk& desk, double now_s);
  void send(const std::vector<Letter>& letters);
  // True once after the output is connected, or has lost messages: its notes must be sent afresh.
  bool take_output_reset() { return output_reset_.exchange(false); }
  bool output_connected() const { return output_connected_; }
  std::vector<std::string> devices() const;

 private:
  bool is_twin(const std::string& device, MidiMessage message, double now_s);

  const Doorbell& arrivals_;
  Doorbell departures_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Inbox>> inboxes_;
  std::deque<Letter> outbox_;
  std::atomic<bool> output_connected_ = false;
  std::atomic<bool> output_reset_ = false;

  struct Recent {
    std::string device;
    MidiMessage message;
    double time_s;
  };
  std::deque<Recent> recent_;
  std::string wired_by_hand_;
  std::optional<std::string> newly_wired_;  // Under the mutex.
};

}  // namespace flocksong
