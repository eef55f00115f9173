// Birds to test with, and slow, plain answers about them.
#pragma once

#include <functional>
#include <set>

#include "core/swarm.h"
#include "metrics/observation.h"

namespace flocksong {

// The flock of `hawk`, left in peace.
constexpr const char* kSteeredSky = "steered sky";
FlightSettings flight_of(std::string_view preset);

// Clumps, lines, twins and strays, each with an id equal to its index.
std::vector<Bird> random_birds(Space space, size_t count, uint64_t seed);

// In a row, 10 px apart.
void add_party(std::vector<Bird>& birds, BirdId first, int count, Vec3 at, Vec3 velocity = {80, 0, 0});

std::vector<Bird> by_id(std::span<const Bird> birds);

Measures plain_measures(Space space, std::span<const Bird> birds);
std::set<std::set<BirdId>> plain_groups(Space space, std::span<const Bird> birds, float radius);

// Runs `test` once on each instruction set that this machine has.
void on_every_instruction_set(const std::function<void()>& test);

// A pile at one point, a dense line, a blurred pile that nearly touches the first, and a long sparse line.
std::vector<Bird> crowded_birds(Space space, uint64_t seed);

}  // namespace flocksong
