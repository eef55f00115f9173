#include "stage/web/staff_state.h"

#include <nlohmann/json.hpp>

#include "stage/base/file_set.h"
#include "stage/base/log.h"
#include "stage/takes/take_source.h"

namespace flocksong {
namespace {

Path staff_file() { return config_folder() / "staff.json"; }

}  // namespace

StaffState StaffState::load() {
  StaffState state;
  try {
    if (!std::filesystem::exists(staff_file())) return state;
    const auto file = nlohmann::json::parse(read_text(staff_file(), kKibibyte));
    state.wish = {file.value("closed", false), file.value("open_until", std::time_t{0})};
    if (file.contains("level")) state.level_db = file["level"].get<float>();
    if (file.contains("mute")) state.mute = file["mute"].get<bool>();
  } catch (const std::exception& error) {
    log(fmt::format("{}: the staff's settings cannot be read: {}", staff_file().string(), error.what()));
  }
  return state;
}

void StaffState::save() const {
  nlohmann::json file{{"closed", wish.closed}, {"open_until", wish.open_until}};
  if (level_db) file["level"] = *level_db;
  if (mute) file["mute"] = *mute;
  write_atomically(staff_file(), file.dump() + "\n");
}

void StaffState::apply(PreparedRun& run) const {
  for (const auto& [key, value] :
       {std::pair{"staff.level", level_db}, {"staff.mute", std::optional<float>(mute)}}) {
    const ParamId id = parameter_id(key);
    if (value || run.take != nullptr) run.setup.patch.set(id, parameter(id).fitted(value.value_or(0)));
    if (run.take != nullptr) run.take->pin(id);
  }
}

}  // namespace flocksong
