#include "stage/run/bird_keeper.h"

namespace flocksong {

BirdKeeper::BirdKeeper(const Draft& file, size_t most_birds, const BirdNames* names)
    : most_birds_(most_birds), names_(names), writer_(file.path(), file.name()) {}

void BirdKeeper::note(const Source& source, double time_s) {
  constexpr size_t kMostWaitingBirds = 2000000;
  BirdStep step{time_s};
  if (const auto birds = source.birds(); birds.size() <= most_birds_)
    step.birds.assign(birds.begin(), birds.end());
  for (const Bird& bird : step.birds) step.flocks.push_back(source.flock_of(bird.id));
  std::map<BirdId, std::string> renamed;
  for (const Bird& bird : names_ != nullptr ? step.birds : std::span<const Bird>()) {
    if (noted_names_.size() <= bird.id) noted_names_.resize(bird.id + 1);
    if (std::string name = source.name_of_bird(bird.id, *names_); name != noted_names_[bird.id])
      renamed[bird.id] = noted_names_[bird.id] = std::move(name);
  }
  const std::scoped_lock lock(mutex_);
  for (auto& [bird, name] : renamed) new_names_[bird] = std::move(name);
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

std::map<BirdId, std::string> BirdKeeper::drain_names() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(new_names_, {});
}

void BirdKeeper::close() {
  write();
  writer_.close();
}

}  // namespace flocksong
