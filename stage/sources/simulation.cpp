#include "stage/sources/simulation.h"

namespace flocksong {

Simulation::Simulation(const Patch& patch, uint64_t seed)
    : MeasuredSource(patch, seed), seed_(seed), swarm_(settings().flight, seed) {}

void Simulation::hatch_again(uint64_t seed) {
  seed_ = seed;
  swarm_ = Swarm(settings().flight, seed);
  forget_birds();
}

void Simulation::obey(const SwarmOrders& orders) {
  MeasuredSource::obey(orders);
  const Space space = settings().flight.space;
  if (orders.new_seed || space != swarm_.index().space())
    hatch_again(orders.new_seed.value_or(scramble(seed_ + 1)));
  swarm_.point(orders.standing.pointer);
  for (const Gesture& gesture : orders.gestures) {
    const Vec3 position = gesture.position.value_or(
        space == Space::sky ? Vec3{0} : Vec3{kStageWidthPx, kStageHeightPx, 0} / 2.0F);
    row_of(gesture.action).move_birds(swarm_, position);
  }
}

Source::Moment Simulation::next() {
  const double time_s = next_time_s();
  if (steps_++ > 0) swarm_.step(settings_at(time_s).flight);
  Observation observation = observe(swarm_.index(), time_s);
  if (const auto& hawk = swarm_.hawk()) observation.hawk = hawk->position;
  return observation;
}

}  // namespace flocksong
