#include "core/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

namespace flocksong {

void share_out(size_t birds, size_t count, const std::function<void(size_t, size_t)>& work) {
  constexpr size_t kWorthSharing = 1500;
  if (birds < kWorthSharing ||
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism) == 1) {
    work(0, count);
    return;
  }
  tbb::parallel_for(tbb::blocked_range<size_t>(0, count),
                    [&](const tbb::blocked_range<size_t>& range) { work(range.begin(), range.end()); });
}

WorkerLimit::WorkerLimit(int threads)
    : control_(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                     static_cast<size_t>(threads))) {}

int available_cores() { return tbb::info::default_concurrency(); }

}  // namespace flocksong
