// The lengths that can be kept to.
#pragma once

#include <string_view>

#include "audio/sound_settings.h"

namespace flocksong {

struct NoteValueRow {
  std::string_view name;
  Beats length;
  bool swings = false;  // Its lines come in pairs.
};

// OSC can name one by its index, so a new one goes last. A grid can be one of the first seven.
constexpr std::array<NoteValueRow, 10> kNoteValues{{{"off", {0}},
                                                    {"1/4", {1}, true},
                                                    {"1/8", {1. / 2}, true},
                                                    {"1/8t", {1. / 3}},
                                                    {"1/16", {1. / 4}, true},
                                                    {"1/16t", {1. / 6}},
                                                    {"1/32", {1. / 8}, true},
                                                    {"3/16", {3. / 4}},
                                                    {"3/8", {3. / 2}},
                                                    {"1/2", {2}}}};
constexpr size_t kGridValues = 7;

inline const NoteValueRow& row_of(NoteValue value) { return kNoteValues[static_cast<size_t>(value)]; }

}  // namespace flocksong
