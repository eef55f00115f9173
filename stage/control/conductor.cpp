#include "stage/control/conductor.h"

#include <algorithm>
#include <utility>

#include "stage/base/bad_input.h"

namespace flocksong {
namespace {

constexpr size_t kMostWaiting = 1024;  // Gestures and notes that no thread has come for.
constexpr float kFarthestPx = 1e6;

void check_position(const std::optional<Vec3>& position) {
  if (position && !(glm::length(*position) <= kFarthestPx))
    throw BadInput("a place must be numbers within {} px", kFarthestPx);
}

bool reaches_the_swarm(ParamId id) {
  constexpr std::array kFramingKeys{"view.camera", "view.scene", "view.bearing", "view.tilt",
                                    "view.distance"};
  const std::string_view group = parameter(id).group();
  return parameter(id).layer == Layer::swarm || group == "macro" || group == "weather" ||
         group == "tracker" || std::ranges::count(kFramingKeys, parameter(id).key) > 0;
}

// But for the samples, which must be loaded first.
std::vector<SoundEvent> changes_between(const Patch& from, const Patch& to) {
  std::vector<SoundEvent> changes;
  for (size_t id = 0; id < parameters().size(); ++id) {
    if (to.values[id] != from.values[id] && id != scale_id() && !role_of(static_cast<ParamId>(id)))
      changes.emplace_back(SetParameter{static_cast<ParamId>(id), to.values[id]});
  }
  if (to.tuning != from.tuning) changes.emplace_back(to.tuning);
  if (to.macros != from.macros) changes.emplace_back(to.macros);
  return changes;
}

Corners corners_of(const Patch& patch) {
  static const ParamId first = parameter_id("sensor.top_left_x");
  Corners corners;
  std::copy_n(&patch.values[first], corners.size(), corners.begin());
  return corners;
}

}  // namespace

int preset_step_of(const Command& command) {
  const auto* gesture = std::get_if<Gesture>(&command);
  if (gesture == nullptr) return 0;
  return gesture->action == Action::next_preset ? 1 : (gesture->action == Action::previous_preset ? -1 : 0);
}

void check_seconds(std::optional<float> seconds) {
  if (seconds && !(*seconds >= 0 && *seconds <= kLongestFadeS))
    throw BadInput("a time must be from 0 to {} s", kLongestFadeS);
}

Conductor::Conductor(const Preset& preset, PresetLibrary library, bool silent,
                     std::shared_ptr<SampleBank> bank)
    : library_(std::move(library)),
      bank_(std::move(bank)),
      patch_(preset.patch),
      sent_(preset.patch),
      origin_(preset.patch),
      taken_(preset.patch),
      preset_name_(preset.name),
      marked_name_(preset.name),
      faded_in_(!silent) {
  // The sound starts with none, and is told of them like any change.
  sent_.samples = {};
}

void Conductor::obey(const Command& command) {
  route ? route(command) : carry_out(command);
  // A visitor changes nothing, and so does not keep a kiosk from drifting home.
  if (!std::holds_alternative<Visit>(command)) ++touches_;
}

void Conductor::carry_out(const Command& command) {
  std::visit(
      Overloaded{[&](const SetParameter& change) { set(change); },
                 [&](const Gesture& gesture) {
                   check_position(gesture.position);
                   check_seconds(gesture.seconds);
                   if (!(gesture.strength >= 0 && gesture.strength <= 1))
                     throw BadInput("a strength must be from 0 to 1");
                   perform(gesture);
                 },
                 [&](const Note& note) {
                   if (note.key > 127) throw BadInput("a key is from 0 to 127");
                   // A release is never dropped, or its key would stick; but one is enough.
                   if (events_.size() < kMostWaiting ||
                       (!note.down && !std::exchange(overflow_.released[note.key], true)))
                     send(note);
                 },
                 [&](const RecallPreset& wish) {
                   check_seconds(wish.seconds);
                   recall(std::visit([&](const auto& which) -> const Preset& { return library_.at(which); },
                                     wish.which),
                          wish.seconds);
                 },
                 [&](const Tuning& tuning) {
                   patch_.set_tuning(tuning);
                   changed_ = true;
                   if (morph_) morph_->taken[scale_id()] = true;
                 },
                 [&](const Macros& macros) {
                   patch_.macros = macros;
                   changed_ = swarm_behind_ = true;
                   if (morph_) morph_->from.macros = morph_->to.macros = macros;
                 },
                 [&](const ShowPicture& picture) {
                   patch_.picture = picture.path;
                   set({parameter_id("view.scene"), static_cast<float>(Scenery::picture)});
                 },
                 [&](const NameSample& sample) {
                   if (!sample.is_loaded) bank_->mark_stale(sample.name);
                   rereading_[sample.role] = true;
                   name_sample(sample.role, sample.name);
                 },
                 [&](const Visit& visit) { crowd_.note(visit, corners_of(patch_), now_s_); },
                 [&](const Point& point) {
                   check_position(point.position);
                   orders_.standing.pointer = point.position;
                 }},
      command);
}

void Conductor::set(const SetParameter& change) {
  const Parameter& row = parameter(change.id);
  if (!std::isfinite(change.value)) throw BadInput("{} must be a finite number", row.key);
  steer(change.id, row.fitted(change.value));
  if (const auto role = role_of(change.id))
    name_sample(*role, bank_->name_of(static_cast<size_t>(patch_.values[change.id])));
  if (morph_) morph_->taken[change.id] = true;
  if (change.id == show_position_id()) ++scrubs_;
}

void Conductor::name_sample(SampleRole role, std::string name) {
  assign({.id = sample_id(role), .sample = std::move(name)});
}

// Until it has loaded the old sound goes on, and if it cannot be, that stays.
void Conductor::send_sample(SampleRole role) {
  SampleNames& names = patch_.samples[role];
  if (names != sent_.samples[role] || rereading_[role]) {
    const std::array answers{bank_->ask(names.from), bank_->ask(names.to)};
    const auto worst = std::max(answers[0].state, answers[1].state);
    if (worst == SampleBank::Answer::kLoading) {
      changed_ = true;
      return;
    }
    rereading_[role] = false;
    if (worst == SampleBank::Answer::kFailed) {
      name_sample(role, sent_.samples[role].leading());
      return;
    }
    send(SampleMix{role, answers[0].sample, answers[1].sample, names.share});
    sent_.samples[role] = names;
  }
  patch_.values[sample_id(role)] =
      parameter(sample_id(role)).fitted(static_cast<float>(bank_->number_of(names.leading())));
}

void Conductor::steer(ParamId id, float value) {
  patch_.set(id, value);
  changed_ = true;
  swarm_behind_ |= reaches_the_swarm(id);
}

void Conductor::assign(const Override& change) {
  change.apply(patch_);
  changed_ = true;
  swarm_behind_ |= reaches_the_swarm(change.id);
  if (morph_) morph_->taken[change.id] = true;
}

void Conductor::compose(const Override& change) {
  assign(change);
  change.apply(origin_);
}

void Conductor::perform(Gesture gesture) {
  const bool room = events_.size() < kMostWaiting;
  if (row_of(gesture.action).argument == GestureRow::Argument::on && !gesture.on)
    gesture.on = is_on(gesture.action) != true;
  switch (gesture.action) {
    case Action::next_preset: step_preset(1); return;
    case Action::previous_preset: step_preset(-1); return;
    case Action::hawk: set({parameter_id("hawk.enabled"), *gesture.on ? 1.0F : 0.0F}); break;
    case Action::freeze: orders_.standing.frozen = *gesture.on; break;
    case Action::fade_in:
    case Action::fade_out:
      if (closing_) return;
      gesture.seconds = gesture.seconds.value_or(patch_["fade.time"]);
      faded_in_ = gesture.action == Action::fade_in;
      orders_.standing.resting &= !faded_in_;
      break;
    case Action::panic:
      faded_in_ = false;
      ++panics_;
      break;
    case Action::cut: ++panics_; break;
    case Action::rest: orders_.standing.resting = true; break;
    default: break;
  }
  if (row_of(gesture.action).move_birds != nullptr) orders_.add(gesture);
  const bool silences = gesture.action == Action::panic || gesture.action == Action::cut;
  if (room || (silences &&
               !std::exchange(gesture.action == Action::panic ? overflow_.panicked : overflow_.cut, true)))
    send(gesture);
}

std::optional<bool> Conductor::is_on(Action action) const {
  switch (action) {
    case Action::hawk: return patch_["hawk.enabled"] != 0;
    case Action::freeze: return orders_.standing.frozen;
    case Action::pause: return paused_;
    case Action::fade_in: return faded_in_;
    case Action::fade_out: return !faded_in_;
    default: return std::nullopt;
  }
}

void Conductor::step_preset(int by) {
  const auto& presets = library_.presets();
  const auto count = static_cast<ptrdiff_t>(presets.size());
  const Preset* current = library_.find(preset_name_);
  const ptrdiff_t at = current != nullptr ? current - presets.data() : (by > 0 ? -1 : 0);
  recall(presets[static_cast<size_t>((at + by + count) % count)], std::nullopt);
}

void Conductor::recall(const Preset& preset, std::optional<float> seconds) {
  morph_to(preset, seconds.value_or(patch_["morph.time"]));
  recalled_ = true;
  perform({Action::release});
}

void Conductor::morph_to(const Preset& preset, float seconds, std::span<const ParamId> borrowed) {
  preset_name_ = preset.name;
  origin_ = preset.patch;
  morph_ = Morph{patch_, preset.patch, now_s_, seconds, players_keys(borrowed)};
  advance(now_s_);
}

void Conductor::jump_to(const Patch& patch, std::string_view name, std::span<const ParamId> borrowed) {
  preset_name_ = name;
  origin_ = patch;
  morph_.reset();
  adopt(patch, players_keys(borrowed));
}

void Conductor::adopt(const Patch& patch, const std::vector<bool>& taken) {
  copy_rows(patch, taken, patch_);
  changed_ = swarm_behind_ = true;
}

Conductor::State Conductor::state() const {
  State state{preset_name_, patch_, origin_};
  if (morph_) copy_rows(morph_->to, morph_->taken, state.patch);
  return state;
}

void Conductor::restore(const State& state, float seconds) {
  morph_to({state.name, "", state.patch}, seconds);
  origin_ = state.origin;
}

// The hawk comes and goes by a gesture, which is playing and not editing.
bool Conductor::State::is_edited() const {
  for (size_t index = 0; index < parameters().size(); ++index) {
    const auto id = static_cast<ParamId>(index);
    if (parameter(id).kept || is_locked(patch, id) || parameter(id).key == "hawk.enabled") continue;
    const auto role = role_of(id);
    if (role ? patch.samples[*role].leading() != origin.samples[*role].leading()
             : (id == scale_id() ? patch.tuning != origin.tuning : patch.values[id] != origin.values[id]))
      return true;
  }
  return patch.macros != origin.macros || patch.picture != origin.picture;
}

void Conductor::advance(double now_s) {
  now_s_ = now_s;
  static const ParamId timeout_id = parameter_id("visitors.timeout");
  crowd_.advance(now_s, patch_.values[timeout_id]);
  if (!morph_) return;
  const float progress = morph_->progress_at(now_s);
  adopt(blend(morph_->from, morph_->to, progress), morph_->taken);
  if (progress >= 1) morph_.reset();
}

void Conductor::mirror(const SoundEvent& event) {
  enact(event, patch_);
  enact(event, sent_);
  enact(event, origin_);
  enact(event, taken_);
  by_hand_.note(event, false);
  faded_in_ = fades_in(event).value_or(faded_in_);
}

std::vector<SoundEvent> Conductor::changes_by_hand() const {
  std::vector<SoundEvent> changes;
  for (size_t id = 0; id < parameters().size(); ++id) {
    if (by_hand_.values[id] || patch_.values[id] != sent_.values[id])
      changes.emplace_back(SetParameter{static_cast<ParamId>(id), patch_.values[id]});
  }
  if (patch_.tuning != taken_.tuning) changes.emplace_back(patch_.tuning);
  if (patch_.macros != taken_.macros) changes.emplace_back(patch_.macros);
  for (const SampleRole role : kEachRole) {
    const SampleNames& names = sent_.samples[role];
    if (names != taken_.samples[role])
      changes.emplace_back(SampleMix{role, bank_->find(names.from), bank_->find(names.to), names.share});
  }
  return changes;
}

void Conductor::arrive(const Bearings& bearings, std::span<const SoundEvent> told) {
  Patch wanted = bearings.patch;
  for (const SoundEvent& event : changes_by_hand()) enact(event, wanted);
  if (patch_.picture != taken_.picture) wanted.picture = patch_.picture;
  patch_ = wanted;
  sent_ = taken_ = bearings.patch;
  for (const SoundEvent& event : told) enact(event, sent_);
  if (!recalled_) origin_ = bearings.patch;
  changed_ = swarm_behind_ = true;
  faded_in_ = by_hand_.faded_in.value_or(bearings.faded_in);
}

std::vector<SoundEvent> Conductor::drain_sound_events() {
  if (marked_name_ != preset_name_) {
    marked_name_ = preset_name_;
    send(PresetMark{Label(preset_name_)});
  }
  if (std::exchange(changed_, false)) {
    if (patch_.picture != sent_.picture) send(PictureChange{*pictures_.insert(patch_.picture).first});
    for (const SoundEvent& change : changes_between(sent_, patch_)) send(change);
    for (const SampleRole role : kEachRole) send_sample(role);
    const auto sounding = std::move(sent_.samples);
    sent_ = patch_;
    sent_.samples = sounding;
  }
  overflow_ = {};
  for (const SoundEvent& event : events_) by_hand_.note(event, true);
  return std::exchange(events_, {});
}

SwarmOrders Conductor::drain_swarm_orders() {
  SwarmOrders orders = std::exchange(orders_, {.standing = orders_.standing});
  if (std::exchange(swarm_behind_, false)) orders.patch = patch_;
  orders.visitors = crowd_.visitors();
  return orders;
}

}  // namespace flocksong
