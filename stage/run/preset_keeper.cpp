#include "stage/run/preset_keeper.h"

#include "stage/base/log.h"
#include "stage/base/text.h"

namespace flocksong {
namespace {

constexpr size_t kMostUnsaved = 10;

Path unsaved_folder() { return config_folder() / "unsaved"; }

// The run before a drop of tracks has written the same, and copies would push older sounds out.
Path file_for_edits(const std::string& text) {
  std::filesystem::create_directories(unsaved_folder());
  const auto older = newest_first(unsaved_folder(), ".toml");
  if (!older.empty() && std::filesystem::file_size(older[0]) == text.size() &&
      read_bytes(older[0], text.size()) == text)
    return older[0];
  for (size_t index = kMostUnsaved - 1; index < older.size(); ++index) std::filesystem::remove(older[index]);
  return create_new_file(unsaved_folder(), ".toml", "edits");
}

}  // namespace

PresetKeeper::PresetKeeper(Lender lend, bool keeps_edits)
    : lend_(std::move(lend)), keeps_edits_(keeps_edits), state_{folder_.deleted()} {
  if (!keeps_edits_) return;
  for (const Path& file : newest_first(unsaved_folder(), ".toml")) {
    try {
      state_.offered_name =
          parse_toml(read_text(file, kLargestTomlBytes), file.string())["name"].value_or("");
    } catch (const BadInput& error) {
      log(error.what());
    }
    if (state_.offered_name.empty()) continue;
    state_.offered = file;
    log(fmt::format("unsaved edits of {} are in {}", quote(state_.offered_name), file.string()));
    return;
  }
}

PresetKeeper::State PresetKeeper::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

void PresetKeeper::reload(const std::function<void(Controls&)>& then) {
  PresetLibrary library;
  std::vector<std::string> deleted = folder_.deleted();
  lend_([&](Controls& controls) {
    controls.conductor.set_library(std::move(library));
    if (then) then(controls);
  });
  const std::scoped_lock lock(mutex_);
  state_.deleted = std::move(deleted);
}

void PresetKeeper::save(std::string_view name, std::string_view description) {
  Patch patch;
  lend_([&](Controls& controls) { patch = controls.conductor.state().patch; });
  folder_.save(name, description, patch);
  reload([&](Controls& controls) {
    controls.conductor.rename(name);
    controls.conductor.note_saved(patch);
  });
}

void PresetKeeper::rename(const std::string& name, const std::string& new_name) {
  folder_.rename(name, new_name);
  reload([&](Controls& controls) {
    if (controls.conductor.preset_name() == name) controls.conductor.rename(new_name);
    for (Binding binding : controls.midi.learned()) {
      if (std::exchange(binding.target, {new_name}) == Target{name}) controls.midi.bind(binding);
    }
  });
}

void PresetKeeper::renumber(const std::string& name, size_t program) {
  folder_.renumber(name, program);
  reload({});
}

void PresetKeeper::remove(const std::string& name) {
  folder_.remove(name);
  reload({});
}

void PresetKeeper::recover(const std::string& name) {
  const std::string recovered = folder_.recover(name);
  reload([&](Controls& controls) { controls.conductor.obey(RecallPreset{recovered}); });
}

// Edits that are left for another preset stay on offer. Those that are saved or undone do not.
void PresetKeeper::keep_edits() try {
  if (!keeps_edits_) return;
  Conductor::State state;
  lend_([&](Controls& controls) { state = controls.history.most_edited(); });
  const bool edited = state.is_edited();
  if (!edited && edits_file_.empty()) return;
  const std::string text = preset_text("", state.patch);
  const bool same_preset = state.name == edits_name_;
  if (!edits_file_.empty() && !(edited && same_preset)) {
    const Path file = std::exchange(edits_file_, {});
    if (same_preset || text == edits_text_) std::filesystem::remove(file);
  }
  if (!edited || (!edits_file_.empty() && text == edits_text_)) return;
  const std::string whole = fmt::format("name = {}\n{}", toml_string(state.name), text);
  if (edits_file_.empty()) edits_file_ = file_for_edits(whole);
  write_atomically(edits_file_, whole);
  edits_name_ = state.name;
  edits_text_ = text;
} catch (const std::exception& error) {
  log(fmt::format("your edits are not kept: {}", error.what()));
}

Path PresetKeeper::take_offered() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(state_.offered, {});
}

void PresetKeeper::restore_offered() {
  const State offer = state();
  const Patch patch = PresetLibrary(Path()).resolve(offer.offered.string()).patch;
  lend_([&](Controls& controls) {
    const Preset* preset = controls.conductor.library().find(offer.offered_name);
    controls.history.restore({offer.offered_name, patch, preset != nullptr ? preset->patch : Patch()});
  });
  discard_offered();
}

void PresetKeeper::discard_offered() { std::filesystem::remove(take_offered()); }

}  // namespace flocksong
