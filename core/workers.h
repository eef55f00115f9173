// Spreads a large swarm's work over cores. No result may depend on how the work is cut.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace flocksong {

// Calls `work(begin, end)` on ranges that cover [0, count). Work on few `birds` stays on this thread,
// where it is done before another could wake.
void share_out(size_t birds, size_t count, const std::function<void(size_t, size_t)>& work);

// While one exists, at most `threads` share the work, the caller among them.
class WorkerLimit {
 public:
  explicit WorkerLimit(int threads);

 private:
  std::shared_ptr<void> control_;
};

int available_cores();

}  // namespace flocksong
