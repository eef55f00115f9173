#include "stage/engine/engine.h"

#include "stage/base/bad_input.h"

namespace flocksong {

Engine::Engine(const RunSetup& setup, Source& source, Repertoire repertoire, Player::Options options)
    : controls(setup, std::move(repertoire)),
      player(setup, options),
      feeder(source, player, setup.sound.sample_rate),
      sample_rate_(setup.sound.sample_rate),
      start_(options.start) {}

void Engine::schedule(SampleTime at, Input input) { scheduled_.emplace(at, std::move(input)); }

void Engine::schedule(const MidiFile& file) {
  for (const MidiFile::Event& event : file.events)
    schedule(start_ + samples_in(event.time_s, sample_rate_),
             MidiInput{std::string(kMidiFilePort), event.message});
}

void Engine::end_at(SampleTime end, std::optional<SampleTime> fade) {
  if (controls.conductor.closing()) return;
  end_ = std::min(end_, end);
  end_fade_ = fade;
  player.end_at(end_);
}

// The fade is over by the end even if the sound hears of it late.
void Engine::keep_ending(SampleTime latency) {
  const SampleTime left = end_ - latency - player.now();
  if (!end_fade_ || left > *end_fade_ || controls.conductor.closing()) return;
  controls.conductor.perform(
      {.action = Action::fade_out, .seconds = std::max(seconds_in(left, sample_rate_), 0.0)});
  controls.conductor.close();
}

void Engine::obey(const Input& input) {
  try {
    std::visit(
        Overloaded{[&](const Command& command) { controls.conductor.obey(command); },
                   [&](const MidiInput& midi) { controls.midi.receive(midi.device, midi.message, now_s()); }},
        input);
  } catch (const BadInput& error) {
    controls.monitor.note("a timed command", fmt::format("ignored: {}", error.what()));
  }
}

void Engine::conduct(const std::optional<RealTime>& live) {
  for (const SoundEvent& event : feeder.mailbox.drain_reports()) controls.conductor.mirror(event);
  keep_ending(live ? live->latency : kBlockTime + kBlockTime);
  controls.advance(now_s(), live ? live->wall : std::nullopt);
  while (!scheduled_.empty() && scheduled_.begin()->first <= player.now())
    obey(scheduled_.extract(scheduled_.begin()).mapped());
  controls.time.advance(live ? live->playhead : player.now());
  controls.send_to(player);
  feeder.mailbox.post(controls.conductor.drain_swarm_orders());
}

void Engine::prepare_until(SampleTime horizon) {
  conduct();
  feeder.feed_until(horizon);
}

void Engine::render_block(const std::function<void(const JournalEntry&)>& keep) {
  const SampleTime horizon = player.now() + kBlockTime;
  prepare_until(horizon);
  // A take may hold more in one block than the ring does.
  while (player.moments.full() && player.receive()) {
    if (keep) player.journal.drain(keep);
    feeder.feed_until(horizon);
  }
  player.render_block();
  if (keep) player.journal.drain(keep);
}

void Engine::measure_next(const std::function<void(SourceTime, const Source::Moment&)>& keep) {
  Source& source = feeder.source();
  const SourceTime time = source.next_time();
  controls.advance(time.seconds);
  for (const SoundEvent& event : controls.conductor.drain_sound_events()) keep(time, event);
  source.obey(controls.conductor.drain_swarm_orders());
  keep(time, source.next());
}

}  // namespace flocksong
