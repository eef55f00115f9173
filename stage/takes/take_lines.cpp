#include "stage/takes/take_lines.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "audio/mapping/measure_table.h"
#include "stage/base/bad_input.h"
#include "stage/config/keyboard_map.h"
#include "stage/config/layout_file.h"
#include "stage/config/scala.h"

namespace flocksong {
namespace {

using Json = nlohmann::json;
constexpr double kHuge = 1e12;

void check_depth(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kDeepestJson)
      throw BadInput("nested deeper than the limit of {}", kDeepestJson);
  }
}

std::optional<Json> parse_object(std::string_view text) {
  check_depth(text);
  try {
    Json json = Json::parse(text);
    if (!json.is_object()) throw BadInput("each line must be one JSON object");
    return json;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) return std::nullopt;
    throw BadInput("not JSON, at column {}", error.byte);
  } catch (const Json::out_of_range&) {
    throw BadInput("a number is too large");
  }
}

// Null counts as missing.
const Json* find(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found != object.end() && !found->is_null() ? &*found : nullptr;
}

const Json& require(const Json& object, std::string_view key) {
  if (const Json* value = find(object, key)) return *value;
  throw BadInput("'{}' is missing", key);
}

double as_number(const Json& value, std::string_view key, double low = -kHuge, double high = kHuge) {
  if (value.is_number() && value.get<double>() >= low && value.get<double>() <= high)
    return value.get<double>();
  throw BadInput("'{}' must be a number from {} to {}", key, low, high);
}

template <class T>
T number(const Json& object, std::string_view key, std::optional<T> otherwise, double low = -kHuge,
         double high = kHuge) {
  if (otherwise && find(object, key) == nullptr) return *otherwise;
  return static_cast<T>(as_number(require(object, key), key, low, high));
}

double as_within(const Json& value, std::string_view key, MeasureRow::Range range) {
  const double number = as_number(value, key, range.low - range.slack, range.high + range.slack);
  return std::clamp(number, range.low, range.high);
}

bool flag(const Json& object, std::string_view key, bool otherwise) {
  const Json* value = find(object, key);
  if (value != nullptr && !value->is_boolean()) throw BadInput("'{}' must be true or false", key);
  return value != nullptr ? value->get<bool>() : otherwise;
}

std::string text_of(const Json& value, std::string_view key) {
  if (!value.is_string()) throw BadInput("'{}' must be a string", key);
  return value.get<std::string>();
}

// Another program may have had a field of its own by this name, which was ignored.
std::string remark(const Json& object, std::string_view key) {
  const Json* value = find(object, key);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

const Json& collection(const Json& object, std::string_view key, Json::value_t type) {
  static const Json nothing = Json::array();
  const Json* value = find(object, key);
  if (value != nullptr && value->type() != type)
    throw BadInput("'{}' must be {}", key, type == Json::value_t::array ? "a list" : "an object");
  return value != nullptr ? *value : nothing;
}

const Json& list(const Json& object, std::string_view key) {
  return collection(object, key, Json::value_t::array);
}
const Json& table(const Json& object, std::string_view key) {
  return collection(object, key, Json::value_t::object);
}

Vec3 as_position(const Json& value, std::string_view key) {
  if (!value.is_array() || value.size() < 2 || value.size() > 3)
    throw BadInput("'{}' must be two or three numbers", key);
  return {as_number(value[0], key), as_number(value[1], key),
          value.size() == 3 ? as_number(value[2], key) : 0};
}

std::optional<Vec3> find_position(const Json& object, std::string_view key) {
  const Json* value = find(object, key);
  return value != nullptr ? std::optional(as_position(*value, key)) : std::nullopt;
}

Space read_space(const Json& object, Space otherwise) {
  const Json* name = find(object, "space");
  return name != nullptr ? static_cast<Space>(index_of("space", text_of(*name, "space"), kSpaceNames))
                         : otherwise;
}

BirdId read_id(const Json& value, BirdNames& names) {
  if (!value.is_string() && !value.is_number()) throw BadInput("a bird's id must be a number or a string");
  return names.id_of(value.is_string() ? value.get<std::string>() : value.dump());
}

std::vector<std::pair<SampleRole, SampleNames>> read_samples(const Json& object, std::string_view key) {
  std::vector<std::pair<SampleRole, SampleNames>> samples;
  for (const SampleRole role : kEachRole) {
    const std::string& row = parameter(sample_id(role)).key;
    const Json* name = find(table(object, key), row);
    if (name == nullptr) continue;
    const Json* from = find(object, "from");
    samples.push_back({role,
                       {text_of(*name, row), from != nullptr ? text_of(*from, "from") : "",
                        number<float>(object, "share", 1, 0, 1)}});
  }
  return samples;
}

// A scale is its degrees, or a built-in name, and never a file.
void read_changes(const Json& object, std::string_view key, std::vector<SoundEvent>& events) {
  const Json& changes = table(object, key);
  std::vector<double> cents;
  for (const Json& degree : list(object, "degrees")) cents.push_back(as_number(degree, "degrees"));
  for (const auto& [name, value] : changes.items()) {
    const auto id = find_parameter(name);
    if (!id || role_of(*id) || (*id == scale_id() && !cents.empty())) continue;
    const Parameter& row = parameter(*id);
    float plain = 0;
    if (value.is_number() && row.kind() != Kind::choice) {
      plain = row.checked(value.get<double>());
    } else {
      plain = row.parse(value.is_string() ? value.get<std::string>() : value.dump());
    }
    events.push_back(*id == scale_id() ? SoundEvent(Tuning::built_in(static_cast<size_t>(plain)))
                                       : SetParameter{*id, plain});
  }
  if (cents.empty()) return;
  const Json* name = find(changes, "harmony.scale");
  Scale scale = scale_from_cents(cents);
  std::vector<double> key_hz;
  for (const Json& hz : list(object, "keys")) key_hz.push_back(as_number(hz, "keys"));
  if (!key_hz.empty()) set_key_pitches(key_hz, scale);
  events.emplace_back(Tuning{Label(name != nullptr ? text_of(*name, "harmony.scale") : "custom"), scale});
}

void read_macros(const Json& object, std::vector<SoundEvent>& events) {
  const Json& entries = list(object, "macros");
  if (entries.empty()) return;
  if (entries.size() != kMacroCount) throw BadInput("'macros' must list all {}", kMacroCount);
  Macros macros;
  for (size_t index = 0; index < kMacroCount; ++index) {
    macros[index].name = Label(text_of(require(entries[index], "name"), "name"));
    for (const auto& [key, depth] : table(entries[index], "moves").items()) {
      if (find_parameter(key)) macros[index].add_move(key, as_number(depth, key));
    }
  }
  events.emplace_back(macros);
}

bool read_source_scale(const Json& object, SourceScale& source_scale) {
  const Json& corners = list(object, "bounds");
  if (corners.empty()) return false;
  if (corners.size() != 2) throw BadInput("'bounds' must be two corners");
  source_scale.bounds = Box{};
  for (const Json& corner : corners) source_scale.bounds->include(as_position(corner, "bounds"));
  source_scale.typical_speed = number<float>(object, "typical_speed", 0, 0);
  return true;
}

Layout read_layout(const Json& speakers) {
  Layout layout{true, {}};
  for (const Json& entry : speakers) {
    layout.speakers.push_back(
        {text_of(require(entry, "name"), "name"), number<float>(entry, "angle", 0, 0, 360),
         number<int>(entry, "channel", {}, 1, kMostChannels), number<float>(entry, "trim", 0, -60, 12),
         number<float>(entry, "delay", 0, 0, kLongestDelayMs), flag(entry, "dead", false),
         flag(entry, "subwoofer", false), number<float>(entry, "elevation", 0, -90, 90)});
  }
  check_layout(layout);
  return layout;
}

Measures read_measures(const Json& object, const TakeContext& context) {
  Measures m{.speed = context.source_scale.usual_speed(context.space)};
  for (const MeasureRow& row : measure_rows()) {
    const Json* value = row.required ? &require(object, row.name) : find(object, row.name);
    if (value == nullptr) continue;
    std::visit(Overloaded{[](std::monostate /*none*/) {},
                          [&](int Measures::* field) {
                            m.*field = static_cast<int>(as_within(*value, row.name, row.range));
                          },
                          [&](float Measures::* field) {
                            m.*field = static_cast<float>(as_within(*value, row.name, row.range));
                          },
                          [&](auto position) { m.*position = as_position(*value, row.name); }},
               row.field);
  }
  m.centroid = wrapped(context.space, m.centroid);
  return m;
}

Slices read_slices(const Json& flock, Space space) {
  const Json& entries = list(flock, "slices");
  if (!entries.empty() && entries.size() != kSlices) throw BadInput("'slices' must list all {}", kSlices);
  Slices slices;
  for (const Json& entry : entries) {
    slices.push_back({wrapped(space, as_position(require(entry, "position"), "position")),
                      number<float>(entry, "density", 0, 0), number<float>(entry, "bank", 0, 0),
                      number<float>(entry, "braking", 0, 0, 1.01), number<float>(entry, "fear", 0, 0, 1.01)});
  }
  return slices;
}

Observation read_step(const Json& object, double time_s, TakeContext& context) {
  Observation step{.time_s = time_s, .space = context.space};
  if (const Json* swarm = find(object, "swarm")) step.swarm = read_measures(*swarm, context);
  for (const Json& entry : list(object, "flocks")) {
    const Json* state = find(entry, "state");
    step.flocks.push_back(
        {number<FlockId>(entry, "id", {}, 0, 1e15),
         state != nullptr
             ? static_cast<FlockState>(index_of("state", text_of(*state, "state"), kFlockStateNames))
             : FlockState::established,
         read_measures(entry, context), number<FlockId>(entry, "split_from", kNoFlock, 0, 1e15),
         number<FlockId>(entry, "merged_into", kNoFlock, 0, 1e15), read_slices(entry, context.space)});
  }
  for (const Json& entry : list(object, "encounters")) {
    Encounter encounter{.time_s = number<double>(entry, "t", time_s),
                        .position = find_position(entry, "position").value_or(step.swarm.centroid),
                        .speed = number<float>(entry, "speed", 40)};
    if (const Json& birds = list(entry, "birds"); birds.size() == 2) {
      encounter.first = read_id(birds[0], context.names);
      encounter.second = read_id(birds[1], context.names);
    }
    step.encounters.push_back(encounter);
  }
  step.encounter_count =
      std::max(number<int>(object, "encounter_count", 0, 0, 1e9), static_cast<int>(step.encounters.size()));
  step.saturated = flag(object, "saturated", false);
  step.hawk = find_position(object, "hawk");
  step.rider = find_position(object, "rider");
  return step;
}

void read_gesture(const Json& object, std::vector<SoundEvent>& events) {
  const Json* name = find(object, "do");
  if (name == nullptr) return;
  const auto action = find_action(text_of(*name, "do"));
  if (!action) return;
  Gesture gesture{*action, find_position(object, "position")};
  if (find(object, "seconds") != nullptr)
    gesture.seconds = number<float>(object, "seconds", {}, 0, kLongestFadeS);
  if (find(object, "on") != nullptr) gesture.on = flag(object, "on", false);
  gesture.strength = number<float>(object, "strength", 1, 0, 1);
  events.emplace_back(gesture);
}

}  // namespace

RunSetup parse_take_header(std::string_view text) {
  const Json object = parse_object(text).value_or(Json::object());
  const Json* format = find(object, "format");
  if (format == nullptr || !format->is_string() || format->get<std::string>() != kTakeFormat) {
    throw BadInput(R"(a take starts with a header on one line, as {{"format":"{}","version":{}}})",
                   kTakeFormat, kTakeVersion);
  }
  if (number<double>(object, "version", {}) != kTakeVersion)
    throw BadInput("this release reads version {} of the format only", kTakeVersion);

  RunSetup setup;
  SoundSetup& sound = setup.sound;
  if (const Json* seed = find(object, "seed")) {
    sound.seed = seed->is_number_unsigned() ? seed->get<uint64_t>()
                                            : static_cast<uint64_t>(as_number(*seed, "seed", 0));
  }
  sound.sample_rate = number<int>(object, "sample_rate", sound.sample_rate, kLowestRate, kHighestRate);
  sound.ceiling_db = number<float>(object, "ceiling", sound.ceiling_db, kLowestCeilingDb, kDefaultCeilingDb);
  sound.source_scale.step_s = number<double>(object, "step_s", 0, 1e-6, kLongestTakeS);
  read_source_scale(object, sound.source_scale);
  if (const Json& speakers = list(object, "speakers"); !speakers.empty())
    sound.layout = read_layout(speakers);
  if (const auto* name = std::ranges::find(kEncodingNames, remark(object, "encoding"));
      name != kEncodingNames.end())
    sound.layout = encoded_layout(static_cast<Encoding>(name - kEncodingNames.begin()));
  setup.space = read_space(object, Space::torus);
  setup.has_bird_file = flag(object, "bird_file", false);
  setup.title = remark(object, "title");
  setup.preset = remark(object, "preset");
  setup.silent = flag(object, "silent", false);
  setup.scale = number<double>(object, "scale", 0, 0, 1e300);

  std::vector<SoundEvent> events;
  read_changes(object, "params", events);
  read_macros(object, events);
  for (const SoundEvent& event : events) enact(event, setup.patch);
  for (const auto& [role, names] : read_samples(object, "params")) setup.patch.samples[role] = names;
  if (const Json* input = find(object, "input")) setup.input_file = text_of(*input, "input");
  return setup;
}

std::optional<TakeLine> parse_take_line(std::string_view text, TakeContext& context) {
  const auto parsed = parse_object(text);
  if (!parsed) return std::nullopt;
  const Json& object = *parsed;
  TakeLine line{number<double>(object, "t", {}, 0, kLongestTakeS)};
  context.space = read_space(object, context.space);

  std::vector<SoundEvent> events;
  read_changes(object, "set", events);
  read_macros(object, events);
  read_gesture(object, events);
  if (const std::string name = remark(object, "preset"); !name.empty())
    events.emplace_back(PresetMark{Label(name)});
  if (find(object, "note") != nullptr)
    events.emplace_back(Note{number<uint8_t>(object, "note", {}, 0, 127), flag(object, "down", true)});
  if (find(object, "beat") != nullptr)
    events.emplace_back(Beat{{number<double>(object, "beat", {})}, flag(object, "stopped", false)});
  if (find(object, "ceiling") != nullptr)
    events.emplace_back(Ceiling{number<float>(object, "ceiling", {}, kLowestCeilingDb, kDefaultCeilingDb)});
  if (read_source_scale(object, context.source_scale)) events.emplace_back(context.source_scale);
  line.moments.assign(events.begin(), events.end());
  line.samples = read_samples(object, "set");

  if (find(object, "swarm") != nullptr || find(object, "flocks") != nullptr ||
      find(object, "encounters") != nullptr) {
    line.moments.emplace_back(read_step(object, line.time_s, context));
  }
  for (const Json& entry : list(object, "birds")) {
    const auto velocity = find_position(entry, "velocity");
    line.birds.push_back(
        {.position = wrapped(context.space, as_position(require(entry, "position"), "position")),
         .velocity = velocity.value_or(Vec3{0}),
         .id = read_id(require(entry, "id"), context.names),
         .has_velocity = velocity.has_value(),
         .fear = std::clamp(number<float>(entry, "fear", 0, -0.01, 1.01), 0.0F, 1.0F),
         .bank = number<float>(entry, "bank", 0, -kPi, kPi)});
    line.flocks.push_back(number<FlockId>(entry, "flock", kNoFlock, 0, 1e15));
  }
  return line;
}

}  // namespace flocksong
