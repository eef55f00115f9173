#include "stage/control/history.h"

namespace flocksong {
namespace {

constexpr double kOneMoveS = 0.7;  // A knob that rests for less is still on its way.
constexpr float kSwitchS = 0.15F;

std::optional<ParamId> row_changed_by(const Command& command) {
  if (const auto* change = std::get_if<SetParameter>(&command)) return change->id;
  if (const auto* sample = std::get_if<NameSample>(&command)) return sample_id(sample->role);
  if (std::holds_alternative<Tuning>(command)) return scale_id();
  if (std::holds_alternative<ShowPicture>(command)) return parameter_id("view.scene");
  return std::nullopt;
}

}  // namespace

std::optional<History::Before> History::changed_by(const Command& command) const {
  if (const auto id = row_changed_by(command)) {
    // Looking about is no edit, and what the staff have set is not the player's to undo.
    const bool looks =
        std::ranges::count(std::array{"view.bearing", "view.tilt", "view.distance"}, parameter(*id).key) > 0;
    if (*id == show_position_id() || looks || parameter(*id).group() == "staff") return std::nullopt;
    return Override::of(*id, conductor_.morphing_from(*id) ? conductor_.state().patch : conductor_.patch());
  }
  if (std::holds_alternative<Macros>(command)) return conductor_.state().patch.macros;
  if (preset_step_of(command) != 0 || std::holds_alternative<RecallPreset>(command))
    return conductor_.state();
  return std::nullopt;
}

void History::remember(Before before) {
  const double now_s = conductor_.now_s();
  const auto* row = std::get_if<Override>(&before);
  // Several knobs may be turning at once, and each is one step. Each press of a button is one too.
  const bool turns =
      row != nullptr ? parameter(row->id).kind() != Kind::toggle : std::holds_alternative<Macros>(before);
  for (auto step = side_.done.rbegin(); turns && side_.undone.empty() && step != side_.done.rend(); ++step) {
    if (std::holds_alternative<Conductor::State>(step->before) ||
        step - side_.done.rbegin() == 2 * kMacroCount)
      break;
    const auto* other = std::get_if<Override>(&step->before);
    const bool same = row != nullptr ? other != nullptr && other->id == row->id : other == nullptr;
    if (!same) continue;
    if (now_s - step->touched_s > kOneMoveS) break;
    step->touched_s = now_s;
    return;
  }
  if (row != nullptr && *row == Override::of(row->id, conductor_.patch())) return;
  side_.undone.clear();
  if (side_.done.size() == kMostSteps) side_.done.pop_front();
  side_.done.push_back({std::move(before), now_s});
}

void History::move(std::deque<Step>& from, std::deque<Step>& to) {
  if (from.empty()) return;
  const Conductor::State now = conductor_.state();
  const auto put_back = Overloaded{[&](const Override& row) -> Before {
                                     conductor_.assign(row);
                                     return Override::of(row.id, now.patch);
                                   },
                                   [&](const Macros& macros) -> Before {
                                     conductor_.carry_out(macros);
                                     return now.patch.macros;
                                   },
                                   [&](const Conductor::State& state) -> Before {
                                     conductor_.restore(state, kSwitchS);
                                     return now;
                                   }};
  to.push_back({std::visit(put_back, from.back().before), -INFINITY});
  from.pop_back();
}

void History::restore(const Conductor::State& state) {
  remember(conductor_.state());
  conductor_.restore(state, kSwitchS);
}

void History::compare() {
  const Conductor::State now = conductor_.state();
  conductor_.restore(other_.parked.value_or(Conductor::State{now.name, now.origin, now.origin}), kSwitchS);
  side_.parked = now;
  std::swap(side_, other_);
  on_b_ = !on_b_;
}

void History::carry_out(const Command& command) {
  const auto* gesture = std::get_if<Gesture>(&command);
  switch (gesture != nullptr ? gesture->action : Action::end) {
    case Action::undo: move(side_.done, side_.undone); return;
    case Action::redo: move(side_.undone, side_.done); return;
    case Action::compare: compare(); return;
    case Action::copy_side:
      if (other_.parked) other_.done.push_back({*other_.parked});
      other_.undone.clear();
      other_.parked = conductor_.state();
      return;
    case Action::revert:
      if (const Conductor::State now = conductor_.state(); now.is_edited())
        restore({now.name, now.origin, now.origin});
      return;
    default: break;
  }
  auto before = changed_by(command);
  conductor_.carry_out(command);
  if (before) remember(std::move(*before));
}

Conductor::State History::most_edited() const {
  const Conductor::State now = conductor_.state();
  return !now.is_edited() && other_.parked && other_.parked->is_edited() ? *other_.parked : now;
}

History::Summary History::summary() const {
  const auto title = [](const std::deque<Step>& steps) {
    if (steps.empty()) return std::string();
    return std::visit(
        Overloaded{[](const Override& row) { return parameter(row.id).key; },
                   [](const Macros&) { return std::string("the macros"); },
                   [](const Conductor::State& state) { return "the whole sound, to " + state.name; }},
        steps.back().before);
  };
  return {title(side_.done), title(side_.undone), other_.parked.has_value(), on_b_};
}

}  // namespace flocksong
