#include "stage/devices/osc_input.h"

#include "stage/base/bad_input.h"
#include "stage/base/log.h"

namespace flocksong {
namespace {

// One that is refused must not cost the others their frame.
void obey_all(const std::vector<Visit>& visits, Conductor& conductor) {
  std::string refusal;
  for (const Visit& visit : visits) {
    try {
      conductor.obey(visit);
    } catch (const BadInput& error) {
      refusal = error.what();
    }
  }
  if (!refusal.empty()) throw BadInput("{}", refusal);
}

}  // namespace

OscInput::OscInput(const Endpoint& endpoint, LiveTrackerSource* tracker)
    : socket_(endpoint, UdpSocket::Role::listen), tracker_(tracker) {}

std::string OscInput::act_on(const OscRequest& request, Conductor& conductor) {
  std::visit(
      Overloaded{
          [&](const Command& command) { conductor.obey(command); },
          [&](const Sighting& sighting) {
            if (tracker_ == nullptr) throw BadInput("positions need --tracker");
            if (!tracker_->see(sighting))
              throw BadInput("more than the limit of {} tracked animals", LiveTrackerSource::kMostAnimals);
          },
          [&](const TuioMessage& message) { obey_all(tuio_.hear(message, conductor.now_s()), conductor); },
          [](const Refusal& refusal) { throw BadInput("{}", refusal.why); }},
      request.meaning);
  const auto* change = std::get_if<SetParameter>(std::get_if<Command>(&request.meaning));
  return change != nullptr ? parameter(change->id).text_of(conductor.patch().values[change->id]) : "done";
}

void OscInput::deliver(Controls& controls) {
  // No more at a time, so that a flood cannot keep the controls to itself.
  for (int packets = 0; packets < 256; ++packets) {
    const auto packet = socket_.receive();
    if (!packet) return;
    for (const OscRequest& request : read_osc(*packet)) {
      try {
        controls.monitor.note("OSC " + request.address, act_on(request, controls.conductor));
      } catch (const BadInput& error) {
        controls.monitor.note("OSC " + request.address, fmt::format("ignored: {}", error.what()));
        log(fmt::format("OSC {} ignored: {}", request.address, error.what()), "ignored OSC messages");
      }
    }
  }
}

}  // namespace flocksong
