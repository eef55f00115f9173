// Whether all is well, in words for someone who did not make the piece.
#pragma once

#include "stage/run/readout.h"

namespace flocksong {

struct Verdict {
  enum class Mood : uint8_t { well, quiet, wrong };  // A quiet one is meant.

  Mood mood;
  std::string headline;
  std::string advice;
};

Verdict verdict_on(const Readout& readout, bool wants_device, bool unsaved);

}  // namespace flocksong
