// An observation thinned to a fixed size, which can cross to the audio thread without an allocation.
#pragma once

#include <array>
#include <span>

#include "metrics/observation.h"

namespace flocksong {

// A vector that cannot outgrow its room. Real-time safe.
template <class T, size_t kRoom>
class FixedVector {
 public:
  // Does nothing when full.
  void push_back(const T& item) {
    if (!full()) items_[size_++] = item;
  }
  void clear() { size_ = 0; }
  bool full() const { return size_ == kRoom; }
  bool empty() const { return size_ == 0; }
  size_t size() const { return size_; }
  T* begin() { return items_.data(); }
  T* end() { return items_.data() + size_; }
  const T* begin() const { return items_.data(); }
  const T* end() const { return items_.data() + size_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }

 private:
  size_t size_ = 0;
  std::array<T, kRoom> items_{};
};

constexpr size_t kCueFlocks = 24;
constexpr size_t kCueEncounters = 32;

struct Cue {
  double time_s = 0;
  Space space = Space::torus;
  Measures swarm;
  FixedVector<Flock, kCueFlocks> flocks;
  FixedVector<Encounter, kCueEncounters> encounters;
  int encounter_count = 0;  // Before thinning.
  bool saturated = false;
  std::optional<Vec3> hawk;
};

// Keeps the largest flocks that can sound, and encounters evenly through the step.
// thin(widen(cue)) is the same cue.
Cue thin(const Observation& observation);
Observation widen(const Cue& cue);

}  // namespace flocksong
