// Shares a sound among the three speakers round its direction, by vector-base amplitude panning.
// Only the constructor allocates.
#pragma once

#include <glm/mat3x3.hpp>

#include "audio/speakers/placement.h"

namespace flocksong {

class Dome {
 public:
  explicit Dome(std::span<const Speaker> speakers);

  // False if the speakers stand in fewer than three directions.
  bool encloses() const { return !triangles_.empty(); }
  // At constant power.
  Placement placement(Vec3 direction) const;

 private:
  // A speaker, or an imagined one that fills a gap and hands its sound to those round it.
  struct Corner {
    Vec3 direction;
    Placement gains;
  };
  // Of the corners' convex hull.
  struct Face {
    Vec3 normal;
    float distance;
    std::vector<size_t> corners;
  };
  struct Triangle {
    std::array<size_t, 3> corners;
    glm::mat3 to_shares;
  };

  std::vector<Face> hull() const;
  void add_corner_over(const Face& face);
  void cut_up(Face face);

  std::vector<Corner> corners_;
  std::vector<Triangle> triangles_;
};

}  // namespace flocksong
