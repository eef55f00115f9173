// Carries the birds from the swarm's thread to a take's file of them.
#pragma once

#include <deque>
#include <mutex>

#include "stage/base/drafts.h"
#include "stage/sources/source.h"
#include "stage/takes/bird_file.h"

namespace flocksong {

// All but `note` are for one thread, and throw std::runtime_error if the file cannot be written.
class BirdKeeper {
 public:
  BirdKeeper(const Draft& file, size_t most_birds);

  // After a step of the source. If the disk has fallen far behind, the step is left out.
  void note(const Source& source, double time_s);
  void write();
  void close();

 private:
  size_t most_birds_;
  BirdWriter writer_;
  std::mutex mutex_;  // Held only to move steps in or out.
  std::deque<BirdStep> waiting_;
};

}  // namespace flocksong
