#include "stage/run/live.h"

#include <fmt/chrono.h>

#include "stage/base/bad_input.h"
#include "stage/base/log.h"

namespace flocksong {
namespace {

constexpr double kTimedEndingS = 1;
constexpr double kNoticeS = 8;
constexpr double kPlayOutS = 0.15;  // For the device's own buffers, and for the last MIDI notes.
constexpr double kSourceTailS = 2;  // After a source that has no ending of its own.

// A show that starts outside its hours must not sound for even a moment.
PreparedRun closed_if_shut(PreparedRun run, StaffWish staff) {
  const auto& show = run.show;
  const std::time_t wall = std::time(nullptr);
  run.setup.silent |= !staff.opens(!show || !show->hours || show->hours->is_open(wall), wall);
  return run;
}

OscTrust osc_trust_of(const PreparedRun& run, const DeviceOptions& devices) {
  const bool invites_phones = !devices.web.empty() && !Endpoint::parse(devices.web).is_this_machine();
  return {.is_public = invites_phones || (run.show && run.show->kiosk), .allowed = devices.osc_allow};
}

}  // namespace

Live::Live(PreparedRun run, LiveOptions options)
    : run_(closed_if_shut(std::move(run), options.staff)),
      options_(std::move(options)),
      binding_saver_(learned_bindings_path(), run_.midi_maps.learned),
      engine_(run_.engine(
          {.journal = !options_.take.empty(), .tape = options_.window || !options_.recording.empty()})),
      meters_(run_.setup.sound),
      midi_sender_(midi_queues_, engine_.controls),
      presets_([this](const std::function<void(Controls&)>& edit) { edit_controls(edit); },
               !run_.show || (options_.window && !run_.show->kiosk), options_.edits),
      sound_(engine_.player, run_.setup.sound, options_.devices, options_.device),
      input_(engine_.player.input, run_.setup.sound.sample_rate, options_.devices.audio_in) {
  const DeviceOptions& devices = options_.devices;
  if (!devices.osc_in.empty())
    at_location("--osc-in", [&] {
      osc_in_.emplace(Endpoint::parse(devices.osc_in), osc_trust_of(run_, devices), engine_, run_.tracker);
    });
  if (!devices.osc_out.empty())
    at_location("--osc-out",
                [&] { osc_out_.emplace(Endpoint::parse(devices.osc_out), UdpSocket::Role::send); });
  engine_.controls.door().wish = options_.staff;
  engine_.schedule(std::exchange(run_.midi, {}));
  skip_to_start();
  recorder_.emplace(engine_.player, run_, options_.recording, options_.take);
  if (const auto seconds = options_.seconds)
    engine_.end_at(engine_.player.now() + samples(*seconds), samples(std::min(kTimedEndingS, *seconds / 4)));
  open_timeline();
  engine_.conduct(real_time());

  swarm_.emplace(engine_, SwarmThread::Links{sound_, *recorder_, timeline(), osc_out_ ? &*osc_out_ : nullptr,
                                             options_.window || !devices.web.empty()});
  sound_.start_clock();
  keeper_.emplace(sound_, input_, midi_queues_, devices, run_.midi_maps);
  health_.emplace([this] { return readout(); },
                  [this](const Readout& now) {
                    healthy_ = now.healthy;
                    save_bindings(now.bindings);
                    presets_.keep_edits();
                  },
                  options_.status, devices.audio_api != "none");
  conductor_thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) wakeup_.wait(conduct(), osc_in_ ? osc_in_->descriptor() : -1);
  });
}

void Live::skip_to_start() {
  const SampleTime start = samples(options_.start_s);
  const std::time_t wall = std::time(nullptr);
  for (uint64_t block = 0; engine_.player.now() + kBlockTime <= start; ++block) {
    if (block % 256 == 0 && !options_.progress(engine_.now_s() / options_.start_s))
      throw std::runtime_error("it was stopped before --start");
    engine_.skip_block(start, wall);
  }
}

// A take that is being saved cannot hold a jump.
void Live::open_timeline() {
  if (run_.take == nullptr || !options_.take.empty()) return;
  timeline_.emplace(run_, engine_, options_.window, options_.seconds.has_value(), [this] {
    const std::scoped_lock lock(mutex_);
    return engine_.controls.conductor.changes_by_hand();
  });
  if (run_.request.silent) engine_.controls.conductor.perform({.action = Action::fade_out, .seconds = 0});
  engine_.controls.timeline = [this](const Gesture& gesture) { timeline()->perform(gesture); };
}

void Live::close_files() {
  health_.reset();
  recorder_->close();
}

int Live::conduct() {
  const std::scoped_lock lock(mutex_);
  Controls& controls = engine_.controls;
  Player& player = engine_.player;
  const double now_s = engine_.now_s();
  const auto hear_clock = [&](const std::string& device, MidiMessage message, const Instant& instant) {
    controls.time.hear(device, message, sound_.sample_at(instant));
  };
  midi_queues_.deliver(controls.midi, hear_clock, now_s);
  sound_.transport().drain([&](const Transport& transport) { controls.time.hear(transport); });
  if (osc_in_) osc_in_->deliver(sound_.playhead());
  follow_input();
  follow_source();
  follow_flocks(now_s);
  follow_show();
  engine_.conduct(real_time());
  if (timeline_) {
    controls.conductor.note_paused(timeline_->state().paused);
    if (controls.conductor.closing()) timeline_->close();
  }

  for (const std::string& notice : controls.monitor.drain_notices()) {
    log(notice);
    notice_ = notice;
    notice_at_ = player.now();
  }
  player.meters.drain([&](const Meters& meters) {
    meters_.note(meters);
    midi_sender_.note(meters, now_s);
  });
  player.grains.drain([&](const SoundingGrain& grain) {
    meters_.note(grain);
    midi_sender_.note(grain);
  });
  meters_.judge_silence(controls.conductor, player.now());
  midi_sender_.send(sound_.playhead(), now_s);

  if (std::exchange(show_open_, controls.open()) != controls.open() &&
      !options_.staff.closes(std::time(nullptr)))
    log(show_open_ ? "the show opens" : "the show is closed, and silent until its next opening hours");
  finished_ = player.ended() && player.now() > engine_.end() + samples(kPlayOutS);
  return midi_sender_.is_prompt() ? 1 : 8;
}

void Live::follow_input() {
  if (!options_.devices.audio_in) return;
  if (const bool stored = stores_input(); std::exchange(input_stored_, stored) != stored)
    log(stored ? "what the input hears is being stored" : "nothing that the input hears is being stored");
  if (const uint64_t claps = engine_.player.claps(); std::exchange(claps_, claps) == claps) return;
  engine_.controls.monitor.note("the input", "a clap");
  engine_.controls.conductor.perform({Action::startle});
}

// A take or a tracking file ends the run, unless a length was asked for. A failure ends it in any case.
void Live::follow_source() {
  const auto last = swarm_->end_of(SourceTime{run_.length_s.value_or(0)});
  if (!last || std::exchange(source_ended_, true)) return;
  const SampleTime now = engine_.player.now();
  if (failure()) engine_.end_at(now + samples(kTimedEndingS), samples(kTimedEndingS));
  if (failure() || options_.seconds) return;
  const SampleTime end = std::max(*last, now) + samples(run_.has_ending ? 0 : kSourceTailS);
  engine_.end_at(end, run_.has_ending ? std::nullopt : std::optional(end - now));
}

void Live::follow_flocks(double now_s) {
  constexpr double kPatienceS = 6;
  if (flocks_judged_) return;
  const std::string why = run_.source->why_no_flock();
  if (why.empty()) flockless_since_s_ = now_s;
  flocks_judged_ = !why.empty() && (source_ended_ || now_s > flockless_since_s_ + kPatienceS);
  if (flocks_judged_) engine_.controls.monitor.notify(why);
}

// With a window it can be played again, and with hours it opens again.
void Live::follow_show() {
  const auto& show = engine_.controls.show;
  if (!show || options_.window || show->show().hours) return;
  // Not until the last moment, since a pedal may yet take the ending back.
  const SampleTime soon = engine_.player.now() + sound_.latency() + samples(kPlayOutS);
  if (const auto end_s = show->ends_at_s(); end_s && samples(*end_s) < std::min(soon, engine_.end()))
    engine_.end_at(samples(*end_s), std::nullopt);
}

void Live::check_idle() const {
  if (run_.show || std::getenv("NOTIFY_SOCKET") != nullptr)
    throw BadInput("other birds need a new run, which would end this piece; start it with --tracks");
  if (!options_.take.empty())
    throw BadInput("other birds need a new run, and this one is being saved as a take");
  if (!recorder_->state().recording.empty())
    throw BadInput("other birds need a new run, so stop the recording first");
}

Request Live::request_to_follow() const {
  check_idle();
  Request request = run_.request;
  request.seed = run_.setup.sound.seed;
  request.sample_rate = engine_.sample_rate();
  request.tracker = request.silent = false;
  const Readout now = readout();
  request.source = Request().source;
  request.playing = Preset{.name = now.preset, .patch = now.patch};
  request.midi.clear();
  request.sets.clear();
  request.sound_preset.clear();
  return request;
}

void Live::hand_over(PreparedRun next) {
  constexpr float kFadeS = 0.4F;
  check_idle();
  next.setup.sound.stems = run_.setup.sound.stems;
  next.setup.sound.layout = run_.setup.sound.layout;
  next.setup.sound.ceiling_db = run_.setup.sound.ceiling_db;
  // It may have changed while the tracks were read. The swarm's keys are in the next source already.
  const Patch now = readout().patch;
  for (size_t id = 0; id < now.values.size(); ++id) {
    if (parameters()[id].layer != Layer::swarm)
      Override::of(static_cast<ParamId>(id), now).apply(next.setup.patch);
  }
  edit_controls([&](Controls& controls) { next.unedited = controls.conductor.state().origin; });
  successor_ = std::move(next);
  has_successor_ = true;
  finish(kFadeS);
}

void Live::finish(float fade_s) {
  const std::scoped_lock lock(mutex_);
  const SampleTime fade = samples(engine_.controls.conductor.faded_in() || meters_.fade() > 0 ? fade_s : 0);
  engine_.end_at(engine_.player.now() + fade, fade);
  wakeup_.wake();
}

void Live::send(const Command& command) {
  const std::scoped_lock lock(mutex_);
  engine_.controls.conductor.obey(command);
  wakeup_.wake();
}

void Live::edit_controls(const std::function<void(Controls&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(engine_.controls);
}

void Live::wish(StaffWish wish) {
  edit_controls([&](Controls& controls) { controls.door().wish = options_.staff = wish; });
}

void Live::save_bindings(const std::vector<Binding>& bindings) {
  std::string problem;
  try {
    binding_saver_.save(bindings);
  } catch (const std::exception& error) {
    problem = fmt::format("your MIDI bindings are not saved: {}", error.what());
    log(problem);
  }
  const std::scoped_lock lock(mutex_);
  bindings_problem_ = std::move(problem);
}

void Live::reload_show() {
  // With its time, each answer is a line of its own, however often it has been given.
  const std::string at = fmt::format("at {:%H:%M:%S}", fmt::localtime(std::time(nullptr)));
  try {
    const auto show = load_show(run_.request, PresetLibrary());
    if (!show || !run_.show) throw BadInput("{}: only a show can be reloaded", run_.request.source);
    load_samples(*show, *run_.samples);
    const bool rewired = show->devices != run_.show->devices || show->layout != run_.show->layout ||
                         show->status != run_.show->status;
    log(fmt::format("the show was reloaded {}{}", at,
                    rewired ? "; its devices, speakers and status file change at the next start" : ""));
    const std::scoped_lock lock(mutex_);
    engine_.controls.show->replace(*show, engine_.now_s());
  } catch (const std::exception& error) {
    log(fmt::format("the old show plays on {}: {}", at, error.what()));
  }
}

Readout Live::readout() const {
  Readout readout{.now = engine_.player.now(),
                  .sample_rate = engine_.sample_rate(),
                  .sound = sound_.state(),
                  .input = input_.state(),
                  .files = recorder_->state(),
                  .midi_devices = midi_queues_.devices()};
  readout.input_stored = stores_input();
  readout.own_presets = presets_.state();
  swarm_->describe(readout);
  if (timeline_) readout.timeline = timeline_->state();
  const std::scoped_lock lock(mutex_);
  readout.note(engine_.controls);
  meters_.describe(readout);
  readout.staff = options_.staff;
  readout.healthy = healthy_;
  readout.link = link_;
  if (readout.now < notice_at_ + samples(kNoticeS)) readout.notice = notice_;
  if (readout.files.problem.empty()) readout.files.problem = bindings_problem_;
  return readout;
}

}  // namespace flocksong
