#include "stage/midi/keyboard.h"

namespace flocksong {

void Keyboard::key(const Source& source, int key, bool down, Conductor& conductor) {
  Channel& channel = channels_[source];
  channel.fingers[key] = down;
  if (down || !channel.pedal) channel.sounding[key] = down;
  report(conductor);
}

void Keyboard::pedal(const Source& source, bool down, Conductor& conductor) {
  Channel& channel = channels_[source];
  channel.pedal = down;
  if (!down) channel.sounding = channel.fingers;
  report(conductor);
}

void Keyboard::release(const Source& source, Conductor& conductor) {
  std::erase_if(channels_, [&](const auto& entry) {
    return entry.first.device == source.device &&
           (source.channel == 0 || entry.first.channel == source.channel);
  });
  report(conductor);
}

void Keyboard::report(Conductor& conductor) {
  std::bitset<128> held;
  for (const auto& [source, channel] : channels_) held |= channel.sounding;
  for (uint8_t key = 0; key < 128; ++key) {
    if (held[key] != reported_[key]) conductor.obey(Note{key, held[key]});
  }
  reported_ = held;
}

}  // namespace flocksong
