#include "stage/engine/engine.h"

#include "stage/base/bad_input.h"

namespace flocksong {

Engine::Engine(const RunSetup& setup, Source& source, Repertoire repertoire, Player::Options options)
    : controls(setup, std::move(repertoire)),
      player(setup, options),
      feeder(source, player, setup),
      sample_rate_(setup.sound.sample_rate),
      start_(options.start) {}

void Engine::schedule(SampleTime at, Input input) {
  scheduled_commands_ += std::holds_alternative<Command>(input) ? 1 : 0;
  scheduled_.emplace(at, std::move(input));
}

void Engine::schedule(const MidiFile& file) {
  float bpm = controls.conductor.patch()["tempo.bpm"];
  for (const MidiFile::Tempo& tempo : file.tempos) {
    const auto change =
        TempoChange::of(start_ + samples_in(tempo.time_s, sample_rate_), {tempo.beat}, tempo.bpm, bpm);
    schedule(change.at, change);
    bpm = change.bpm;
  }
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

void Engine::obey(const Input& input, double now_s) {
  try {
    std::visit(
        Overloaded{[&](const Command& command) {
                     --scheduled_commands_;
                     controls.conductor.obey(command);
                   },
                   [&](const TempoChange& change) { controls.time.hear(change); },
                   [&](const MidiInput& midi) { controls.midi.receive(midi.device, midi.message, now_s); }},
        input);
  } catch (const BadInput& error) {
    controls.monitor.note("a timed command", fmt::format("ignored: {}", error.what()));
    controls.monitor.notify(fmt::format("a timed command was ignored: {}", error.what()));
  }
}

void Engine::conduct_block(SampleTime at, std::optional<std::time_t> wall) {
  const double now_s = seconds_in(at - start_, sample_rate_);
  controls.advance(now_s, wall);
  while (!scheduled_.empty() && scheduled_.begin()->first <= at)
    obey(scheduled_.extract(scheduled_.begin()).mapped(), now_s);
}

void Engine::tell_sides(std::optional<SampleTime> at) {
  // Until then, a change would go to the performance that is leaving.
  if (!jump_at_ || player.now() > *jump_at_) controls.send_to(player, at);
  feeder.mailbox.post(controls.conductor.drain_swarm_orders(), at);
}

void Engine::take_reports() {
  for (const SwarmMailbox::Report& report : feeder.mailbox.drain_reports()) {
    std::visit(Overloaded{[&](const SoundEvent& event) { controls.conductor.mirror(event); },
                          [&](const SwarmMailbox::Arrival& arrival) {
                            controls.conductor.arrive(arrival.bearings, arrival.told);
                            jump_at_ = arrival.at;
                          }},
               report);
  }
}

void Engine::conduct(const std::optional<RealTime>& live) {
  constexpr double kLeadS = 0.05;  // The swarm's own lead, the conductor's sleep, and room to be late in.
  take_reports();
  keep_ending(live ? live->latency : kBlockTime + kBlockTime);
  const SampleTime now = player.now();
  const bool ahead = live && (conducted_until_ || controls.show || !scheduled_.empty());
  if (!ahead) conduct_block(now, live ? live->wall : std::nullopt);
  controls.time.advance(live ? live->playhead : now);
  tell_sides(std::nullopt);
  if (!ahead) return;
  SampleTime at = std::max(conducted_until_.value_or(now), now);
  for (; at < now + live->latency + samples_in(kLeadS, sample_rate_); at += kBlockTime) {
    conduct_block(at, live->wall);
    controls.time.take_taps(at);
    tell_sides(at);
  }
  conducted_until_ = at;
}

void Engine::feed_block(const std::function<void(const JournalEntry&)>& keep) {
  const SampleTime horizon = player.now() + kBlockTime;
  feeder.feed_until(horizon);
  // A take may hold more in one block than the ring does.
  while (player.moments.full() && player.receive()) {
    if (keep) player.journal.drain(keep);
    feeder.feed_until(horizon);
  }
}

void Engine::render_block(const std::function<void(const JournalEntry&)>& keep) {
  conduct();
  feed_block(keep);
  player.render_block();
  if (keep) player.journal.drain(keep);
}

void Engine::skip_block(SampleTime start, std::optional<std::time_t> wall) {
  take_reports();
  conduct_block(player.now(), wall);
  controls.time.advance(player.now());
  tell_sides(std::nullopt);
  feed_block({});
  player.skip_block(start);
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
