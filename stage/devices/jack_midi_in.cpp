#include "stage/devices/jack_midi_in.h"

#include <jack/midiport.h>

namespace flocksong {

JackMidiIn::JackMidiIn(const std::string& client_name, const std::string& source, MidiQueues::Inbox& inbox)
    : inbox_(inbox), client_(client_name.c_str()) {
  port_ = jack_port_register(client_.get(), "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
  if (port_ == nullptr) throw std::runtime_error("JACK has no port to spare");
  jack_set_process_callback(client_.get(), process, this);
  if (jack_activate(client_.get()) != 0) throw std::runtime_error("JACK would not start it");
  const int error = source.empty() ? 0 : jack_connect(client_.get(), source.c_str(), jack_port_name(port_));
  if (error != 0 && error != EEXIST) throw std::runtime_error("JACK would not connect it");
}

int JackMidiIn::process(jack_nframes_t frames, void* self) {
  const auto& input = *static_cast<JackMidiIn*>(self);
  jack_client_t* client = input.client_.get();
  void* buffer = jack_port_get_buffer(input.port_, frames);
  const auto now = std::chrono::steady_clock::now();
  jack_midi_event_t event{};
  for (uint32_t index = 0;
       index < jack_midi_get_event_count(buffer) && jack_midi_event_get(&event, buffer, index) == 0;
       ++index) {
    const auto later =
        std::chrono::microseconds(int64_t{event.time} * 1000000 / jack_get_sample_rate(client));
    input.inbox_.receive({event.buffer, event.size},
                         {now + later, jack_last_frame_time(client) + event.time});
  }
  return 0;
}

}  // namespace flocksong
