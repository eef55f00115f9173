#include "stage/run/readout.h"

namespace flocksong {

void Readout::note(const Controls& controls) {
  const Conductor& conductor = controls.conductor;
  patch = conductor.patch();
  spelling = spelling_of(patch.values[root_id()], patch.tuning.scale);
  preset = conductor.preset_name();
  state = conductor.state();
  edited = state.is_edited();
  history = controls.history.summary();
  for (const Preset& each : conductor.library().presets())
    presets.push_back({each.name, each.description, each.program, each.built_in, each.group});
  samples = conductor.bank().state();
  for (const SampleRole role : kEachRole)
    sounding[role] = conductor.bank().find(conductor.sounding(role).leading());
  visitors = conductor.crowd().visitors().size();
  sensed_place = conductor.crowd().lone_sensed_place();
  open = controls.open();
  faded_in = conductor.faded_in();
  time = controls.time.state();
  for (const GestureRow& row : gesture_rows()) {
    if (conductor.is_on(action_of(row)) == true) gestures_on.push_back(action_of(row));
  }
  if (const auto& show = controls.show) {
    has_show = true;
    place = show->place();
    for (const Scene& each : show->show().scenes) {
      if (place.manual) set_list.push_back(each.name);
    }
    scene = place.left ? preset : show->scene().name;
    caption = place.left ? "" : show->scene().caption;
  }
  bindings = controls.midi.learned();
  learning = controls.midi.learning();
  pickups = controls.midi.waiting_pickups();
  monitor = controls.monitor.lines();
}

}  // namespace flocksong
