#include "stage/run/live.h"

#include "stage/base/bad_input.h"
#include "stage/base/log.h"
#include "stage/control/osc.h"
#include "stage/sources/live_tracker_source.h"

namespace flocksong {
namespace {

constexpr double kTimedEndingS = 1;
constexpr double kPlayOutS = 0.15;  // For the device's own buffers, and for the last MIDI notes.
constexpr size_t kGrainsKept = 96;
constexpr float kAudible = 1e-4F;

// A show that starts outside its hours must not sound for even a moment.
PreparedRun closed_if_shut(PreparedRun run) {
  const auto& show = run.show;
  if (show && show->hours && !show->hours->open_day(LocalTime::of(std::time(nullptr))))
    run.setup.silent = true;
  return run;
}

}  // namespace

Live::Live(PreparedRun run, LiveOptions options)
    : run_(closed_if_shut(std::move(run))),
      options_(std::move(options)),
      sample_rate_(run_.setup.sound.sample_rate),
      player_(run_.setup,
              {.journal = !options_.take.empty(), .tape = options_.window || !options_.recording.empty()}),
      queues_(wakeup_),
      controls_(run_),
      sound_(player_, run_.setup.sound, options_.devices, options_.device) {
  const DeviceOptions& devices = options_.devices;
  if (!devices.osc_in.empty())
    at_location("--osc-in",
                [&] { osc_in_.emplace(Endpoint::parse(devices.osc_in), UdpSocket::Role::listen); });
  if (!devices.osc_out.empty())
    at_location("--osc-out",
                [&] { osc_out_.emplace(Endpoint::parse(devices.osc_out), UdpSocket::Role::send); });
  recorder_.emplace(player_, run_.setup, *run_.names, options_.recording, options_.take);
  if (options_.seconds) player_.end_at(std::llround(*options_.seconds * sample_rate_));
  controls_.advance(0, std::time(nullptr));

  const auto drain_orders = [this] {
    const std::scoped_lock lock(mutex_);
    return controls_.conductor.drain_swarm_orders();
  };
  const auto mirror = [this](const SoundEvent& event) {
    const std::scoped_lock lock(mutex_);
    controls_.conductor.mirror(event);
  };
  swarm_.emplace(
      *run_.source, player_, sample_rate_,
      SwarmThread::Links{drain_orders, mirror, sound_, osc_out_ ? &*osc_out_ : nullptr, options_.window});
  keeper_.emplace(sound_, queues_, devices, run_.midi_maps);
  health_.emplace([this] { return readout(); }, [this] { save_bindings(); }, options_.status,
                  devices.audio_api != "none");
  conductor_thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      conduct();
      wakeup_.wait(8, osc_in_ ? osc_in_->descriptor() : -1);
    }
  });
}

void Live::close_files() {
  health_.reset();
  recorder_.reset();
}

void Live::conduct() {
  const std::scoped_lock lock(mutex_);
  const double now_s = static_cast<double>(player_.now()) / sample_rate_;
  if (!end_at_) controls_.advance(now_s, std::time(nullptr));
  queues_.deliver(controls_.midi, now_s);
  read_osc();
  keep_ending();
  controls_.send_to(player_);
  read_meters(now_s);
  send_midi(now_s);
}

void Live::read_osc() {
  // No more at a time, so that a flood cannot keep the lock.
  for (int packets = 0; packets < 256 && osc_in_; ++packets) {
    const auto packet = osc_in_->receive();
    if (!packet) return;
    for (const OscRequest& request : flocksong::read_osc(*packet)) {
      try {
        std::visit(Overloaded{[&](const Command& command) { controls_.conductor.obey(command); },
                              [&](const Sighting& sighting) {
                                if (run_.tracker == nullptr) throw BadInput("positions need --tracker");
                                if (!run_.tracker->see(sighting))
                                  throw BadInput("more than {} animals", LiveTrackerSource::kMostAnimals);
                              },
                              [](const Refusal& refusal) { throw BadInput("{}", refusal.why); }},
                   request.meaning);
        const auto* change = std::get_if<SetParameter>(std::get_if<Command>(&request.meaning));
        controls_.monitor.note(
            "OSC " + request.address,
            change != nullptr ? parameter(change->id).text_of(controls_.conductor.patch().values[change->id])
                              : "done");
      } catch (const BadInput& error) {
        controls_.monitor.note("OSC " + request.address, fmt::format("ignored: {}", error.what()));
        if (!options_.window) log(fmt::format("OSC {} ignored: {}", request.address, error.what()));
      }
    }
  }
}

void Live::read_meters(double now_s) {
  const bool sends_grains = queues_.output_connected() && controls_.conductor.patch()["midi.grains"] != 0;
  if (queues_.drain_output_reset()) mpe_.connect();
  player_.meters.drain([&](const Meters& meters) {
    if (meters.tested_channel != meters_.tested_channel && meters.tested_channel != 0)
      log("speaker test: " + speaker_on(meters.tested_channel));
    meters_ = meters;
    level_ = std::max(meters.peak, level_ * 0.95F);
    if (queues_.output_connected()) mpe_.update(meters.voices, meters.fade, now_s);
  });
  player_.grains.drain([&](const SoundingGrain& grain) {
    if (grains_.size() == kGrainsKept) grains_.pop_front();
    grains_.push_back(grain);
    if (sends_grains) mpe_.strike(grain.strike, meters_.fade, now_s);
  });
  const bool hushed = !controls_.conductor.faded_in() || meters_.fade < 0.5F ||
                      controls_.conductor.patch()["master.level"] < kSilenceDb / 2;
  const float floor = kAudible * amplitude(run_.setup.sound.ceiling_db);
  if (level_ > floor || hushed) last_heard_at_ = player_.now();
}

std::string Live::speaker_on(int channel) const {
  for (const Speaker& speaker : run_.setup.sound.layout.speakers) {
    if (speaker.channel == channel) return fmt::format("{}, on channel {}", speaker.name, channel);
  }
  return "";
}

void Live::send_midi(double now_s) {
  std::vector<MidiQueues::OutgoingMessage> messages;
  for (const MidiMapper::Led& led : controls_.midi.drain_leds(now_s))
    messages.push_back({led.device, led.message});
  for (const MidiMessage message : mpe_.drain_messages()) messages.push_back({"", message});
  queues_.send(messages);
}

void Live::end_in(double seconds, bool fade) {
  if (end_at_) return;
  end_at_ = player_.now() + std::llround(seconds * sample_rate_);
  player_.end_at(*end_at_);
  controls_.conductor.close();
  // It must be over by the end even if it reaches the sound a buffer late.
  const double margin_s = static_cast<double>(2 * sound_.burst()) / sample_rate_;
  if (fade)
    controls_.conductor.perform({.action = Action::fade_out, .seconds = std::max(0.0, seconds - margin_s)});
}

void Live::keep_ending() {
  const double now_s = static_cast<double>(player_.now()) / sample_rate_;
  if (options_.seconds && now_s >= *options_.seconds - std::min(kTimedEndingS, *options_.seconds / 4))
    end_in(*options_.seconds - now_s, true);
  if (const auto slip = swarm_->final_slip(); slip && !options_.seconds) {
    const double left_s = run_.length_s.value_or(0) + static_cast<double>(*slip) / sample_rate_ - now_s;
    end_in(run_.has_ending ? left_s : std::max(left_s, 0.0) + 2, !run_.has_ending);
  }
  if (end_at_ && player_.ended() && player_.now() > *end_at_ + std::llround(kPlayOutS * sample_rate_))
    finished_ = true;
}

void Live::finish(float fade_s) {
  const std::scoped_lock lock(mutex_);
  end_in(controls_.conductor.faded_in() || meters_.fade > 0 ? fade_s : 0, true);
  wakeup_.wake();
}

void Live::send(const Command& command) {
  const std::scoped_lock lock(mutex_);
  controls_.conductor.obey(command);
  wakeup_.wake();
}

void Live::edit_bindings(const std::function<void(MidiMapper&)>& edit) {
  const std::scoped_lock lock(mutex_);
  edit(controls_.midi);
}

void Live::save_bindings() {
  std::unique_lock lock(mutex_);
  const uint64_t revision = controls_.midi.revision();
  if (revision == saved_bindings_) return;
  const ControllerMap map{.bindings = controls_.midi.learned()};
  lock.unlock();
  std::filesystem::create_directories(config_folder());
  write_atomically(learned_bindings_path(), controller_map_text(map));
  saved_bindings_ = revision;
}

void Live::save_preset(std::string_view name, std::string_view description) {
  std::unique_lock lock(mutex_);
  const Patch patch = controls_.conductor.patch();
  lock.unlock();
  PresetLibrary library;
  library.save(name, description, patch);
  lock.lock();
  controls_.conductor.set_library(std::move(library), name);
}

void Live::reload_show() {
  try {
    const auto show = load_show(run_.request, PresetLibrary());
    if (!show || !run_.show) throw BadInput("{}: only a show can be reloaded", run_.request.source);
    const bool rewired = show->devices != run_.show->devices || show->layout != run_.show->layout;
    log(rewired ? "the show was reloaded; its devices and speakers change at the next start"
                : "the show was reloaded");
    const std::scoped_lock lock(mutex_);
    controls_.show->replace(*show, static_cast<double>(player_.now()) / sample_rate_);
  } catch (const std::exception& error) {
    log(fmt::format("the old show plays on: {}", error.what()));
  }
}

Readout Live::readout() const {
  Readout r{.now = player_.now(),
            .sample_rate = sample_rate_,
            .sound = sound_.state(),
            .files = recorder_->state(),
            .midi_devices = queues_.devices()};
  swarm_->describe(r);
  const std::scoped_lock lock(mutex_);
  const Conductor& conductor = controls_.conductor;
  r.patch = conductor.patch();
  r.preset = conductor.preset_name();
  for (const Preset& preset : conductor.library().presets())
    r.presets.push_back({preset.name, preset.description});
  r.faded_in = conductor.faded_in();
  for (const GestureRow& row : gesture_rows()) {
    if (conductor.is_on(action_of(row)) == true) r.gestures_on.push_back(action_of(row));
  }
  if (const auto& show = controls_.show) {
    r.has_show = true;
    r.open = show->open();
    r.scene = show->scene().name;
    r.caption = show->scene().caption;
  }
  r.meters = meters_;
  r.tested_speaker = speaker_on(meters_.tested_channel);
  r.grains = grains_;
  r.level_db = 20 * std::log10(std::max(level_, 1e-6F));
  r.last_heard_at = last_heard_at_;
  r.bindings = controls_.midi.learned();
  r.learning = controls_.midi.learning();
  r.pickups = controls_.midi.waiting_pickups();
  r.monitor = controls_.monitor.lines();
  return r;
}

}  // namespace flocksong
