// The one table of measures. Takes, OSC, the mappings' sources and the plots all follow from it.
// Real-time safe.
#pragma once

#include <span>
#include <variant>

#include "audio/mapping/mapping_context.h"
#include "audio/sound_settings.h"

namespace flocksong {

struct MeasureRow {
  struct Range {
    double low = 0;
    double high = 1e12;
    double slack = 0;  // How far another program's rounding may pass an end.
  };
  struct Plot {
    std::string_view label;  // Empty for no plot.
    float least_top = 1;
    int decimals = 2;
  };

  std::string_view name;
  // A row with no field is only a source, worked out from other rows' fields.
  std::variant<std::monostate, int Measures::*, float Measures::*, Vec3 Measures::*,
               std::optional<Vec3> Measures::*>
      field;
  Range range;
  bool required = false;     // In a take. No new row may be.
  bool in_osc_list = false;  // The list is closed: any other row has an address of its own.
  Plot plot;
  // As a mapping's source: its permanent index among the choices, and its value from 0 to 1 over the range
  // that flocks really cover.
  Trait source = Trait::none;
  float (*stretch)(const Measures&, const MappingContext&) = nullptr;
  bool of_position = false;  // An encounter has it too.
  bool by_flock = false;     // Flocks would cancel in the swarm's own, so the mean of theirs is heard.
};

std::span<const MeasureRow> measure_rows();

// Traits run from `none`, which has no row, to one less than this.
size_t trait_count();
const MeasureRow& row_of(Trait source);

Traits traits_of(const Measures& measures, const MappingContext& context);

}  // namespace flocksong
