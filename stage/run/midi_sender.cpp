#include "stage/run/midi_sender.h"

namespace flocksong {

bool MidiSender::sends_grains() const {
  return queues_.output_connected() && controls_.conductor.patch()["midi.grains"] != 0;
}

void MidiSender::note(const Meters& meters, double now_s) {
  fade_ = meters.fade;
  mpe_.extra_controls = controls_.conductor.patch()["midi.extra_controls"] != 0;
  if (queues_.drain_output_reset()) mpe_.connect();
  if (queues_.output_connected()) mpe_.update(meters.voices, meters.fade, now_s);
}

void MidiSender::note(const SoundingGrain& grain) {
  if (sends_grains()) mpe_.schedule(grain.strike);
}

void MidiSender::send(SampleTime playhead, double now_s) {
  mpe_.strike_until(playhead, fade_, now_s);
  std::vector<MidiQueues::OutgoingMessage> messages;
  for (const MidiMapper::Led& led : controls_.midi.drain_leds(now_s))
    messages.push_back({led.device, led.message});
  for (const MidiMessage message : mpe_.drain_messages()) messages.push_back({"", message});
  queues_.send(messages);
}

}  // namespace flocksong
