#include "stage/run/bird_keeper.h"

namespace flocksong {

BirdKeeper::BirdKeeper(const Draft& file, size_t most_birds)
    : most_birds_(most_birds), writer_(file.path(), file.name()) {}

void BirdKeeper::note(const Source& source, double time_s) {
  constexpr size_t kMostWaitingBirds = 2000000;
  BirdStep step{time_s};
  if (const auto birds = source.birds(); birds.size() <= most_birds_)
    step.birds.assign(birds.begin(), birds.end());
  for (const Bird& bird : step.birds) step.flocks.push_back(source.flock_of(bird.id));
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() * std::max<size_t>(step.birds.size(), 1000) < kMostWaitingBirds)
    waiting_.push_back(std::move(step));
}

void BirdKeeper::write() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return;
  const auto steps = std::exchange(waiting_, {});
  lock.unlock();
  for (const BirdStep& step : steps) writer_.write(step);
}

void BirdKeeper::close() {
  write();
  writer_.close();
}

}  // namespace flocksong
