// Positions from another program as a source, one moment at a time and at any pace.
#pragma once

#include <unordered_map>

#include "stage/sources/measured_source.h"

namespace flocksong {

class FedSource : public MeasuredSource {
 public:
  FedSource(const Patch& patch, uint64_t seed) : MeasuredSource(patch, seed) {}

  // Each has an id and a position. It replaces a moment that was never read. Throws BadInput, and then
  // changes nothing.
  void hold(double time_s, std::vector<Bird> birds);

  SourceTime next_time() override { return holding_ ? SourceTime{time_s_} : kNoMore; }
  Moment next() override;

 private:
  std::optional<double> first_s_;
  double time_s_ = 0;  // Since the first.
  double step_s_ = SourceScale{}.step_s;
  SourceScale told_{.burst_s = kStepS};  // To the sound.
  std::unordered_map<BirdId, Vec3> positions_;
  std::vector<Bird> birds_;
  bool holding_ = false;
};

}  // namespace flocksong
