#include "stage/run/midi_sender.h"

namespace flocksong {

bool MidiSender::sends(std::string_view key) const {
  return queues_.output_connected() && controls_.conductor.patch()[key] != 0;
}

void MidiSender::note(const Meters& meters, double now_s) {
  fade_ = meters.fade;
  mpe_.extra_controls = controls_.conductor.patch()["midi.extra_controls"] != 0;
  clock_ = meters.clock;
  if (queues_.drain_output_reset()) {
    mpe_.connect();
    clock_sender_ = {};
  }
  if (queues_.output_connected()) mpe_.update(meters.voices, sends("midi.voices") ? meters.fade : 0, now_s);
}

void MidiSender::note(const SoundingGrain& grain) {
  if (sends("midi.grains") && !grain.muted) mpe_.schedule(grain.strike);
}

std::vector<MidiMessage> MidiSender::clock_until(SampleTime playhead) {
  const Conductor& conductor = controls_.conductor;
  if (!clock_ || !sends("midi.clock") || conductor.closing()) return clock_sender_.stop();
  return clock_sender_.advance(playhead - controls_.time.offset(), *clock_,
                               static_cast<int>(conductor.patch()["tempo.bar"]));
}

void MidiSender::send(SampleTime playhead, double now_s) {
  mpe_.strike_until(playhead, fade_, now_s);
  std::vector<MidiQueues::OutgoingMessage> messages;
  for (const MidiMessage message : clock_until(playhead)) messages.push_back({"", message});
  for (const MidiMapper::Led& led : controls_.midi.drain_leds(now_s))
    messages.push_back({led.device, led.message});
  for (const MidiMessage message : mpe_.drain_messages()) messages.push_back({"", message});
  queues_.send(messages);
}

}  // namespace flocksong
