// Keeps the learned bindings in the user's file. For one thread, which a disk may hold up.
#pragma once

#include "stage/run/readout.h"

namespace flocksong {

class BindingSaver {
 public:
  // Does nothing if they are saved already. Throws if the file cannot be written.
  void save(const Readout& readout) {
    if (readout.bindings_revision == saved_revision_) return;
    std::filesystem::create_directories(config_folder());
    write_atomically(learned_bindings_path(), controller_map_text({.bindings = readout.bindings}));
    saved_revision_ = readout.bindings_revision;
  }

 private:
  uint64_t saved_revision_ = 0;
};

}  // namespace flocksong
