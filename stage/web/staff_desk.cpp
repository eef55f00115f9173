#include "stage/web/staff_desk.h"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "stage/base/bad_input.h"
#include "stage/base/log.h"
#include "stage/base/text.h"
#include "stage/web/verdict.h"

namespace flocksong {
namespace {

// Those that a performer plays. A fade or a panic would be a silence that the page could not keep.
bool is_for_staff(const GestureRow& row) { return row.for_visitors && !row.button.empty(); }

}  // namespace

std::string StaffDesk::describe() const {
  const Readout r = live_.readout();
  const Verdict verdict = verdict_on(r, wants_device_, unsaved_);
  nlohmann::json page{
      {"mood", std::array{"well", "quiet", "wrong"}[static_cast<size_t>(verdict.mood)]},
      {"headline", verdict.headline},
      {"advice", verdict.advice},
      {"open", r.open},
      {"visitors", r.visitors},
      {"microphone", !r.input.wanted
                         ? ""
                         : (r.input_stored ? "What the microphone hears is being stored."
                                           : "Nothing that the microphone hears is being stored.")},
      {"scene", r.has_show ? r.scene : r.preset}};
  for (const char* key : {"staff.level", "staff.mute", "master.speaker_test"})
    page["values"][key] = r.patch[key];
  for (size_t index = 0; index < kMacroCount; ++index) {
    const std::string& key = parameter(macro_id(index)).key;
    page["values"][key] = r.patch[key];
    page["macros"].push_back({{"key", key}, {"name", r.patch.macros[index].name.text()}});
  }
  live_.edit_controls([&](const Controls& controls) {
    for (size_t index = 0; controls.show && index < controls.show->show().scenes.size(); ++index)
      page["scenes"].push_back(controls.show->show().scenes[index].name);
  });
  for (size_t index = 0; !r.has_show && index < r.presets.size(); ++index)
    page["scenes"].push_back(r.presets[index].name);
  for (const GestureRow& row : gesture_rows()) {
    if (is_for_staff(row))
      page["gestures"].push_back({{"name", row.name},
                                  {"label", row.button},
                                  {"on", std::ranges::count(r.gestures_on, action_of(row)) > 0}});
  }
  page["events"] = nlohmann::json::array();
  for (const LoggedLine& line : recent_log())
    page["events"].push_back(
        {{"time", fmt::format("{:%a %H:%M}", fmt::localtime(line.time))}, {"text", line.text}});
  return page.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void StaffDesk::set(const std::string& key, float value) {
  const ParamId id = parameter_id(key);
  const Parameter& row = parameter(id);
  if (row.group() != "staff" && row.group() != "macro" && key != "master.speaker_test")
    throw BadInput("the page cannot set {}", key);
  if (key == "master.speaker_test" && value != 0 && !live_.readout().open)
    throw BadInput("It is closed. Press Open now, and then test the speakers.");
  live_.send(SetParameter{id, value});
}

// Only once the slider rests, or one drag would fill the day's events.
void StaffDesk::note_level(float level_db, bool moved) {
  const auto now = std::chrono::steady_clock::now();
  if (moved) level_moved_at_ = now;
  if (!level_moved_at_ || now - *level_moved_at_ < std::chrono::seconds(1)) return;
  level_moved_at_.reset();
  log(fmt::format("the staff have set its level to {:.0f} dB, at {:%H:%M:%S}", level_db,
                  fmt::localtime(std::time(nullptr))));
}

void StaffDesk::keep() {
  const std::scoped_lock lock(saving_);
  const Readout r = live_.readout();
  const StaffState now{r.patch["staff.level"], r.patch["staff.mute"] != 0, r.staff};
  const StaffState before{saved_.level_db.value_or(0), saved_.mute.value_or(false), saved_.wish};
  note_level(r.patch["staff.level"], now.level_db != before.level_db);
  if (now == before && !unsaved_) return;
  if (now.mute != before.mute)
    log(fmt::format("the staff have {} it, at {:%H:%M:%S}", now.mute == true ? "muted" : "unmuted",
                    fmt::localtime(std::time(nullptr))));
  saved_ = now;
  try {
    now.save(file_);
    unsaved_ = false;
  } catch (const std::exception& error) {
    if (!unsaved_.exchange(true)) log(fmt::format("the staff's settings are not saved: {}", error.what()));
  }
}

void StaffDesk::set_open(bool open) {
  constexpr std::time_t kEveningS =
      6 * std::time_t{3600};  // So that a piece that is forgotten does not play all night.
  const std::time_t now = std::time(nullptr);
  bool by_hours = true;
  live_.edit_controls([&](Controls& controls) {
    const auto& show = controls.show;
    by_hours = !show || !show->show().hours || show->show().hours->open_day(LocalTime::of(now));
    if (!open || !controls.open() || controls.conductor.faded_in()) return;
    controls.conductor.obey(show && show->ends_at_s() ? Gesture{Action::next_preset}
                                                      : Gesture{.action = Action::fade_in, .seconds = 2});
  });
  live_.wish({!open, open && !by_hours ? now + kEveningS : 0});
  // Or it would open with pips.
  if (!open) live_.send(SetParameter{parameter_id("master.speaker_test"), 0});
  log(fmt::format("the staff have {} it, at {:%H:%M:%S}", open ? "opened" : "closed", fmt::localtime(now)));
}

void StaffDesk::choose_scene(size_t index) {
  live_.edit_controls([&](Controls& controls) {
    const auto& presets = controls.conductor.library().presets();
    if (!controls.show && index >= presets.size()) throw BadInput("there are {} presets", presets.size());
    controls.show ? controls.show->choose(index) : controls.conductor.obey(RecallPreset{presets[index].name});
  });
}

void StaffDesk::obey(const std::string& order) {
  try {
    const auto words = nlohmann::json::parse(order);
    if (words.contains("set")) {
      set(words["set"].get<std::string>(),
          static_cast<float>(std::clamp(words.at("value").get<double>(), -1e6, 1e6)));
    } else if (words.contains("open")) {
      set_open(words["open"].get<bool>());
    } else if (words.contains("scene")) {
      choose_scene(static_cast<size_t>(std::clamp(words["scene"].get<double>(), -1.0, 1e6) + 1) - 1);
    } else {
      const Action action = gesture_named(words.at("do").get<std::string>());
      if (!is_for_staff(row_of(action))) throw BadInput("the page has no {}", name_of(action));
      live_.send(Gesture{action});
    }
  } catch (const nlohmann::json::exception&) {
    throw BadInput(
        R"(an order is {{"set": KEY, "value": N}}, {{"open": true}}, {{"scene": N}} or {{"do": GESTURE}})");
  }
  keep();
}

}  // namespace flocksong
