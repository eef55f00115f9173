#include "stage/takes/bird_check.h"

#include <utility>

#include "core/centroid.h"

namespace flocksong {

void BirdCheck::note(const Observation& step) {
  constexpr size_t kMostSteps = 4096;
  if (step.swarm.count == 0 || noted_++ % one_in_ != 0) return;
  if (steps_.size() == kMostSteps) {
    for (size_t index = 0; index < kMostSteps / 2; ++index) steps_[index] = steps_[2 * index];
    steps_.resize(kMostSteps / 2);
    one_in_ *= 2;
  }
  steps_.push_back({step.time_s, step.space, static_cast<size_t>(step.swarm.count), step.swarm.centroid});
}

// Live, a step of the take may be later than its birds.
bool BirdCheck::Step::is_among(BirdReader& birds) const {
  constexpr int kLooks = 120;
  constexpr float kNearPx = 0.5F;
  double last_s = -1;
  std::vector<Vec3> places;
  for (int look = kLooks; look >= 0; --look) {
    const BirdStep& step = birds.at(time_s - BirdReader::kStaleS * look / kLooks);
    if (step.birds.size() != count || std::exchange(last_s, step.time_s) == step.time_s) continue;
    places.clear();
    for (const Bird& bird : step.birds) places.push_back(bird.position);
    if (glm::length(offset(space, centroid, flocksong::centroid(space, places, centroid))) < kNearPx)
      return true;
  }
  return false;
}

// Two flights that have parted never meet again, so the last steps that both files have tell the most.
bool BirdCheck::passes(BirdReader& birds) const {
  constexpr int kMostTries = 8;
  int tries = 0;
  for (auto step = steps_.rbegin(); step != steps_.rend() && tries < kMostTries; ++step) {
    if (birds.at(step->time_s).birds.empty()) continue;
    if (step->is_among(birds)) return true;
    ++tries;
  }
  return tries == 0;
}

}  // namespace flocksong
