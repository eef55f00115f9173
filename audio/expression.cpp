#include "audio/expression.h"

#include <algorithm>

namespace flocksong {
namespace {

constexpr float kTorusSpeed = 80;  // What flocks really fly at, px/s.
constexpr float kSkySpeed = 160;
constexpr Vec3 kSkyRange{2400, 2400, 300};
constexpr Vec3 kSkyListener{0, -1400, -300};

// Rises for ever and stays within ±1, so that no measure meets a dead zone.
float soft(float x) { return x / (1 + std::abs(x)); }

// Each axis from 0 to 1 over where birds usually are.
Vec3 staged(Vec3 position, const MappingContext& context) {
  if (context.space == Space::torus)
    return wrapped(Space::torus, position) / Vec3{kStageWidthPx, kStageHeightPx, 1};
  if (const auto& bounds = context.source_scale.bounds) {
    return (position - bounds->centre()) / glm::max(bounds->size(), 1.0F) + 0.5F;
  }
  if (context.space == Space::sky) return position / kSkyRange + 0.5F;
  return position / Vec3{kStageWidthPx, kStageHeightPx, 1};
}

// Near the torus's seam a coordinate swings back through the middle, so that it never jumps.
float seamless(float x, Space space) {
  constexpr float kEdge = 0.05F;
  if (space != Space::torus) return std::clamp(x, 0.0F, 1.0F);
  if (x < kEdge) return 0.5F - 0.5F * x / kEdge;
  if (x > 1 - kEdge) return 1 - 0.5F * (x - 1 + kEdge) / kEdge;
  return (x - kEdge) / (1 - 2 * kEdge);
}

float speed_trait(float speed, const MappingContext& context) {
  const float change =
      std::log(std::clamp(speed / context.source_scale.usual_speed(context.space), 0.01F, 100.0F));
  // Steep round the usual speed, which a flock seldom leaves by a tenth.
  return 0.5F + 0.2F * soft(change / 0.1F) + 0.28F * change;
}

float distance_trait(Vec3 position, const MappingContext& context) {
  if (context.space != Space::sky) return Expression{}.distance;
  const Vec3 in_sky = (staged(position, context) - 0.5F) * kSkyRange;
  return 0.45F + 0.8F * soft((glm::distance(in_sky, kSkyListener) - 1500) / 1200);
}

// Each measure is stretched over the range that flocks really cover.
float read(Trait trait, const Measures& m, const MappingContext& context) {
  const Space space = context.space;
  switch (trait) {
    case Trait::polarization: return 0.3F * m.polarization + 0.7F * 0.06F / (1.06F - m.polarization);
    case Trait::count: {
      const float size = std::log(static_cast<float>(std::max(m.count, 4)) / 4);
      return size * size / (size * size + 2.6F);
    }
    case Trait::x: return seamless(staged(m.centroid, context).x, space);
    case Trait::height: {
      const Vec3 staged_at = staged(m.centroid, context);
      return space == Space::sky ? 0.5F + 0.6F * soft(4 * staged_at.z - 2) : 1 - seamless(staged_at.y, space);
    }
    case Trait::distance: return distance_trait(m.centroid, context);
    case Trait::diameter: return m.diameter / (m.diameter + (space == Space::sky ? 600.0F : 250.0F));
    case Trait::elongation: return 1.5F * m.elongation / (1 + 0.5F * m.elongation);
    case Trait::speed: return speed_trait(m.speed, context);
    case Trait::heading: return 0.5F + 0.5F * unit({m.velocity.x, m.velocity.y, 0}).x;
    case Trait::braking: {
      // In a dense flock a seventh of the birds are always braking, and a wave doubles that.
      const float wave = std::pow(m.braking / 0.25F, 4.0F);
      return 0.3F * m.braking + 0.7F * wave / (1 + wave);
    }
    case Trait::fear: return 0.5F * m.fear + 0.6F * m.fear / (m.fear + 0.2F);
    case Trait::none: break;
  }
  return 0;
}

float apply(const Mapping& mapping, float rest, const Measures& measures, const MappingContext& context) {
  if (mapping.source == Trait::none) return rest;
  const float value = std::clamp(read(mapping.source, measures, context), 0.0F, 1.0F);
  return std::lerp(rest, mapping.depth < 0 ? 1 - value : value, std::abs(mapping.depth));
}

}  // namespace

float SourceScale::speed_fit() const {
  return typical_speed > 0 ? kTorusSpeed / std::max(typical_speed, 1e-6F) : 1;
}

float SourceScale::usual_speed(Space space) const {
  if (typical_speed > 0) return typical_speed;
  return space == Space::sky ? kSkySpeed : kTorusSpeed;
}

void Expression::follow(const Expression& target, float share, bool ring) {
  for (const auto quality :
       {&Expression::purity, &Expression::weight, &Expression::width, &Expression::vowel,
        &Expression::brightness, &Expression::swell, &Expression::flutter, &Expression::overtone,
        &Expression::air, &Expression::distance, &Expression::wave}) {
    this->*quality += (target.*quality - this->*quality) * share;
  }
  pan = ring ? wrapped(pan + shortest(target.pan - pan, 1) * share, 1) : pan + (target.pan - pan) * share;
}

Expression express(const Measures& measures, const Mappings& mappings, const MappingContext& context) {
  Expression e;
  for (const auto& [quality, mapping] : {std::pair{&e.purity, mappings.purity},
                                         {&e.weight, mappings.weight},
                                         {&e.pan, mappings.pan},
                                         {&e.width, mappings.width},
                                         {&e.vowel, mappings.vowel},
                                         {&e.brightness, mappings.brightness},
                                         {&e.swell, mappings.swell},
                                         {&e.flutter, mappings.flutter},
                                         {&e.overtone, mappings.overtone},
                                         {&e.air, mappings.air},
                                         {&e.distance, mappings.distance}}) {
    *quality = apply(mapping, *quality, measures, context);
  }
  // A ring has no seam to hide: x is the angle.
  if (context.ring && mappings.pan.source == Trait::x) {
    e.pan = wrapped(0.5F + mappings.pan.depth * (staged(measures.centroid, context).x - 0.5F), 1);
  }
  if (measures.braking_at && measures.diameter > 0) {
    const Vec3 out = offset(context.space, measures.centroid, *measures.braking_at);
    e.wave = 0.5F + 0.5F * soft(20 * glm::dot(out, unit(measures.velocity)) / measures.diameter);
  }
  return e;
}

Expression express(Vec3 position, const Mappings& mappings, const MappingContext& context) {
  Mappings by_position = mappings;
  for (Mapping* mapping : {&by_position.pan, &by_position.air, &by_position.distance}) {
    const Trait source = mapping->source;
    if (source != Trait::x && source != Trait::height && source != Trait::distance)
      mapping->source = Trait::none;
  }
  return express(Measures{.centroid = position}, by_position, context);
}

}  // namespace flocksong
