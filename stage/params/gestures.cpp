#include "stage/params/gestures.h"

#include "core/swarm.h"
#include "stage/base/bad_input.h"

namespace flocksong {
namespace {

using Argument = GestureRow::Argument;

// In the order of Action, so a new one goes last.
// clang-format off
constexpr std::array kGestures{
    GestureRow{.name = "gather", .argument = Argument::position, .has_strength = true,
               .move_birds = [](Swarm& swarm, Vec3 at, float strength) { swarm.gather(at, strength); },
               .button = "Gather", .key = 'g', .help = "Gather the birds at the pointer, or else in the middle", .for_visitors = true},
    GestureRow{.name = "scatter", .has_strength = true,
               .move_birds = [](Swarm& swarm, Vec3, float strength) { swarm.scatter(strength); },
               .button = "Scatter", .key = 's', .help = "Send every bird its own way for a moment", .for_visitors = true},
    GestureRow{.name = "startle", .argument = Argument::position, .has_strength = true,
               .move_birds = [](Swarm& swarm, Vec3 at, float strength) { swarm.startle(at, strength); },
               .button = "Startle", .key = 't', .help = "Frighten a few birds, whose fear spreads", .for_visitors = true},
    GestureRow{.name = "kick", .has_strength = true,
               .move_birds = [](Swarm& swarm, Vec3, float strength) { swarm.kick(strength); },
               .button = "Kick", .key = 'w', .help = "Brake a slab of birds, which starts a wave", .for_visitors = true},
    GestureRow{.name = "hawk", .argument = Argument::on,
               .button = "Hawk", .key = 'h', .help = "Loose or recall the hawk", .for_visitors = true},
    GestureRow{.name = "freeze", .argument = Argument::on,
               .button = "Freeze", .key = ' ', .help = "Stop the flight while the sound goes on", .for_visitors = true},
    GestureRow{.name = "fade_in", .argument = Argument::seconds,
               .button = "Fade in", .key = 'i', .help = "Fade in over the fade time"},
    GestureRow{.name = "fade_out", .argument = Argument::seconds,
               .button = "Fade out", .key = 'o', .help = "Fade out over the fade time"},
    GestureRow{.name = "panic",
               .button = "Panic", .key = 'p', .help = "Silence at once; fade in to go on"},
    GestureRow{.name = "release", .key = 'n', .help = "Forget the keyboard's chord, and return to the scale"},
    GestureRow{.name = "next_preset"},
    GestureRow{.name = "previous_preset"},
    GestureRow{.name = "rest", .internal = true},
    GestureRow{.name = "end", .internal = true},
    GestureRow{.name = "cut", .key = 'x', .help = "Cut every voice, tail and key; the sound returns by itself"},
    GestureRow{.name = "strike", .has_strength = true,
               .button = "Strike", .key = 'k', .help = "Strike the sounding chord, where the flocks are", .for_visitors = true},
    GestureRow{.name = "tap", .key = 'b', .help = "Tap the beat, from the start of a bar", .by_hand = true},
    GestureRow{.name = "undo", .key = 'z', .with_control = true, .help = "Undo the last change or recall", .by_hand = true},
    GestureRow{.name = "redo", .key = 'y', .with_control = true, .help = "Redo it", .by_hand = true},
    GestureRow{.name = "revert", .help = "Go back to the preset as it was recalled", .by_hand = true},
    GestureRow{.name = "compare", .key = 'a', .help = "Switch between A and B; at first B is the unedited preset", .by_hand = true},
    GestureRow{.name = "copy_side", .help = "Copy what is playing to the other of A and B", .by_hand = true},
    GestureRow{.name = "pause", .argument = Argument::on, .key = '\r', .help = "Pause a take, or go on", .by_hand = true},
    GestureRow{.name = "seek", .argument = Argument::seconds, .help = "Go to a time in a take, or else to its start", .by_hand = true},
    GestureRow{.name = "loop", .help = "Mark the start of a loop in a take, then its end, and then let it go", .by_hand = true},
};
// clang-format on
static_assert(kGestures[static_cast<size_t>(Action::loop)].name == "loop");

}  // namespace

std::span<const GestureRow> gesture_rows() { return kGestures; }

std::optional<Action> find_action(std::string_view name) {
  for (const GestureRow& row : kGestures) {
    if (row.name == name) return action_of(row);
  }
  return std::nullopt;
}

Action gesture_named(std::string_view name) {
  if (const auto action = find_action(name); action && !row_of(*action).internal) return *action;
  std::vector<std::string> names;
  for (const GestureRow& row : kGestures) {
    if (!row.internal) names.emplace_back(row.name);
  }
  throw unknown("gesture", name, names);
}

}  // namespace flocksong
