// A JACK client that keeps time: each argument is a tempo and its number of beats, as in 90:16.
//
// On "clock" it sends Start and a MIDI clock whose ticks are up to 2 ms early or late, and on "click" an
// impulse at each true beat. It also gives JACK's transport bars and beats, at the first tempo. It obeys the
// lines clock, roll and stop on its standard input.
#include <jack/jack.h>
#include <jack/midiport.h>

#include <algorithm>
#include <atomic>
#include <iostream>
#include <random>
#include <vector>

namespace {

struct Drummer {
  jack_client_t* client = nullptr;
  jack_port_t* clock = nullptr;
  jack_port_t* click = nullptr;
  double bpm = 0;
  std::vector<int64_t> ticks, beats;  // In frames from the start.
  std::atomic<bool> playing = false;
  int64_t frame = 0;
};

int drum(jack_nframes_t frames, void* self) {
  auto& drummer = *static_cast<Drummer*>(self);
  void* clock = jack_port_get_buffer(drummer.clock, frames);
  auto* click = static_cast<float*>(jack_port_get_buffer(drummer.click, frames));
  jack_midi_clear_buffer(clock);
  std::fill_n(click, frames, 0.0F);
  const auto send = [&](int64_t at, jack_midi_data_t byte) { jack_midi_event_write(clock, at, &byte, 1); };
  jack_position_t song{};
  const bool rolling = jack_transport_query(drummer.client, &song) == JackTransportRolling;
  const auto beat_at = [&](int64_t frame) {
    return std::ceil(static_cast<double>(frame) * drummer.bpm / 60 / song.frame_rate);
  };
  if (drummer.playing && drummer.frame == 0) send(0, 0xFA);
  for (int64_t at = 0; at < frames; ++at) {
    if (rolling && beat_at(song.frame + at + 1) > beat_at(song.frame + at)) click[at] = 0.5F;
    if (drummer.frame == 0 && (at > 0 || !drummer.playing)) continue;
    if (std::ranges::binary_search(drummer.ticks, drummer.frame)) send(at, 0xF8);
    if (std::ranges::binary_search(drummer.beats, drummer.frame)) click[at] = 0.5F;
    ++drummer.frame;
  }
  return 0;
}

void count_bars(jack_transport_state_t /*state*/, jack_nframes_t /*frames*/, jack_position_t* song,
                int /*moved*/, void* self) {
  song->beats_per_minute = static_cast<Drummer*>(self)->bpm;
  const auto ticks =
      static_cast<int32_t>(1920 * song->beats_per_minute / 60 * song->frame / song->frame_rate);
  song->valid = JackPositionBBT;
  song->beats_per_bar = song->beat_type = 4;
  song->ticks_per_beat = 1920;
  song->bar = 1 + ticks / (4 * 1920);
  song->beat = 1 + ticks / 1920 % 4;
  song->tick = ticks % 1920;
}

}  // namespace

int main(int argc, char** argv) try {
  Drummer drummer{jack_client_open("drummer", JackNoStartServer, nullptr)};
  if (drummer.client == nullptr || argc < 2) return 2;
  const double rate = jack_get_sample_rate(drummer.client);
  std::minstd_rand random(argc);
  double time_s = 0.01;
  for (const std::string& part : std::vector<std::string>(argv + 1, argv + argc)) {
    for (int tick = 0; tick < 24 * std::stoi(part.substr(part.find(':') + 1)); ++tick) {
      if (tick % 24 == 0) drummer.beats.push_back(std::llround(time_s * rate));
      drummer.ticks.push_back(
          std::llround((time_s + std::uniform_real_distribution(-0.002, 0.002)(random)) * rate));
      time_s += 60 / std::stod(part) / 24;
    }
  }
  drummer.bpm = std::stod(argv[1]);
  drummer.clock = jack_port_register(drummer.client, "clock", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
  drummer.click = jack_port_register(drummer.client, "click", JACK_DEFAULT_AUDIO_TYPE, JackPortIsOutput, 0);
  jack_set_process_callback(drummer.client, drum, &drummer);
  jack_set_timebase_callback(drummer.client, 0, count_bars, &drummer);
  jack_activate(drummer.client);
  for (std::string line; std::getline(std::cin, line);) {
    if (line == "clock") drummer.playing = true;
    if (line == "roll") jack_transport_start(drummer.client);
    if (line == "stop") jack_transport_stop(drummer.client);
  }
  return jack_client_close(drummer.client);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
