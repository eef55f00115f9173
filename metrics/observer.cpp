#include "metrics/observer.h"

#include <numeric>

#include "core/workers.h"

namespace flocksong {

Observation Observer::observe(const NeighbourIndex& index, const FlockingSettings& radii,
                              const MeasureSettings& settings, double time_s) {
  Observation observation;
  observation.time_s = time_s;
  observation.space = index.space();
  if (everyone_.size() != index.size()) {
    everyone_.resize(index.size());
    std::iota(everyone_.begin(), everyone_.end(), 0);
  }
  // Following flocks cannot be shared out, so the rest runs beside it.
  share_out(index.size(), 2, [&](size_t begin, size_t end) {
    if (begin == 0) {
      const auto groups = groups_.find(index, radii.link_radius_px(), settings.smallest_flock);
      observation.flocks = tracker_.follow(index.space(), index.birds(), groups, time_s);
    }
    if (end == 2) {
      observation.swarm = metrics_.measure(index.space(), index.birds(), everyone_, last_centroid_);
      events_.find(index, radii.separation_radius_px, settings.margin_px, observation);
    }
  });
  if (const Flock* largest = observation.largest_flock())
    observation.swarm.folding = largest->measures.folding;
  last_centroid_ = observation.swarm.centroid;
  return observation;
}

void Observer::forget() {
  tracker_.forget();
  events_ = {};
}

}  // namespace flocksong
