// All that passes between the conductor and the swarm. Its lock is held only to move things in or out, so
// neither can hold the other up.
#pragma once

#include <mutex>

#include "stage/control/conductor.h"

namespace flocksong {

class SwarmMailbox {
 public:
  // For the conductor.
  void post(SwarmOrders orders) {
    const std::scoped_lock lock(mutex_);
    if (orders.patch) orders_.patch = std::move(orders.patch);
    if (orders.new_seed) orders_.new_seed = orders.new_seed;
    for (const Gesture& gesture : orders.gestures) orders_.add(gesture);
    orders_.standing = orders.standing;
  }
  std::vector<SoundEvent> drain_reports() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(reports_, {});
  }

  // For the swarm.
  SwarmOrders drain_orders() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(orders_, {.standing = orders_.standing});
  }
  // A change that the sound has had from the source.
  void report(const SoundEvent& event) {
    const std::scoped_lock lock(mutex_);
    reports_.push_back(event);
  }

 private:
  std::mutex mutex_;
  SwarmOrders orders_;
  std::vector<SoundEvent> reports_;
};

}  // namespace flocksong
