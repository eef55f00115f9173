// Tells a take's own file of birds from another's, by whether they are where its measures say. So it needs no
// mark in either file, and a take that began like this one but was played otherwise does not pass.
#pragma once

#include "stage/takes/bird_file.h"

namespace flocksong {

class BirdCheck {
 public:
  // Each step of the take, in order.
  void note(const Observation& step);
  bool passes(BirdReader& birds) const;

 private:
  struct Step {
    double time_s;
    Space space;
    size_t count;
    Vec3 centroid;

    bool is_among(BirdReader& birds) const;
  };

  std::vector<Step> steps_;  // Evenly through the take.
  size_t noted_ = 0;
  size_t one_in_ = 1;
};

}  // namespace flocksong
