#include "stage/engine/offline.h"

namespace flocksong {

Offline::Offline(const Programme& programme, Player::Options options, MidiFile midi)
    : desk(programme),
      player(programme.header, options),
      feeder(*programme.source, player, programme.header.venue.sample_rate),
      sample_rate_(programme.header.venue.sample_rate),
      channels_(static_cast<size_t>(programme.header.venue.layout.channels())),
      start_(options.start),
      midi_(std::move(midi)) {
  feeder.on_event = [this](const SoundEvent& event) { desk.conductor.mirror(event); };
}

void Offline::prepare_until(SampleTime horizon) {
  const double now_s = static_cast<double>(player.now() - start_) / sample_rate_;
  desk.advance(now_s);
  for (; midi_played_ < midi_.events.size() && midi_.events[midi_played_].time_s <= now_s; ++midi_played_) {
    desk.midi.receive("file", midi_.events[midi_played_].message, now_s);
  }
  desk.send_to(player);
  feeder.obey(desk.conductor.take_swarm_orders());
  while (feeder.feed_one(horizon)) {
  }
}

void Offline::render_block() {
  prepare_until(player.now() + kBlockSize);
  player.render_block();
}

void Offline::pull(std::span<float> samples) {
  while (!samples.empty()) {
    const auto into_block = static_cast<size_t>(pulled_frames_ % kBlockSize);
    if (into_block == 0) prepare_until(player.now() + kBlockSize);
    const size_t frames = std::min(kBlockSize - into_block, samples.size() / channels_);
    player.pull(samples.first(frames * channels_));
    samples = samples.subspan(frames * channels_);
    pulled_frames_ += static_cast<int64_t>(frames);
  }
}

}  // namespace flocksong
