#include "stage/engine/offline.h"

namespace flocksong {

Offline::Offline(const PreparedRun& run, Player::Options options, MidiFile midi)
    : controls(run),
      player(run.setup, options),
      feeder(*run.source, player, run.setup.sound.sample_rate),
      sample_rate_(run.setup.sound.sample_rate),
      start_(options.start),
      midi_(std::move(midi)) {
  feeder.on_event = [this](const SoundEvent& event) { controls.conductor.mirror(event); };
}

void Offline::prepare_until(SampleTime horizon) {
  const double now_s = static_cast<double>(player.now() - start_) / sample_rate_;
  controls.advance(now_s);
  for (; midi_played_ < midi_.events.size() && midi_.events[midi_played_].time_s <= now_s; ++midi_played_) {
    controls.midi.receive("file", midi_.events[midi_played_].message, now_s);
  }
  controls.send_to(player);
  feeder.obey(controls.conductor.drain_swarm_orders());
  while (feeder.feed_one(horizon)) {
  }
}

void Offline::render_block() {
  prepare_until(player.now() + kBlockSize);
  while (player.moments.full() && player.receive()) {
    while (feeder.feed_one(player.now() + kBlockTime)) {
    }
  }
  player.render_block();
}

}  // namespace flocksong
