#include "stage/devices/osc_input.h"

#include <chrono>

#include "stage/base/bad_input.h"
#include "stage/base/log.h"

namespace flocksong {

bool OscTrust::includes(const IpAddress& sender) const {
  return (!is_public && allowed.empty()) || sender.is_this_machine() ||
         std::ranges::any_of(allowed, [&](const AddressRange& range) { return range.contains(sender); });
}

OscInput::OscInput(const Endpoint& endpoint, OscTrust trust, Engine& engine, LiveTrackerSource* tracker)
    : socket_(endpoint, UdpSocket::Role::listen),
      trust_(std::move(trust)),
      engine_(engine),
      tracker_(tracker) {}

// One that is refused must not cost the others their frame.
void OscInput::admit(const std::vector<Visit>& visits, const IpAddress& sender) {
  std::string refusal;
  for (Visit visit : visits) {
    visit.sender = Label(sender.text());
    visit.from_stranger = !trust_.includes(sender);
    try {
      engine_.controls.conductor.obey(visit);
    } catch (const BadInput& error) {
      refusal = error.what();
    }
  }
  if (!refusal.empty()) throw BadInput("{}", refusal);
}

// Each machine's frames are its own, so that none can end another's visitors.
Tuio& OscInput::tuio_of(const IpAddress& sender) {
  if (sensors_.size() == kMostVisitors && !sensors_.contains(sender))
    sensors_.erase(
        std::ranges::min_element(sensors_, {}, [](const auto& each) { return each.second.heard_s; }));
  Sensor& sensor = sensors_[sender];
  sensor.heard_s = engine_.now_s();
  return sensor.tuio;
}

std::string OscInput::act_on(const OscRequest& request, const IpAddress& sender) {
  Conductor& conductor = engine_.controls.conductor;
  std::visit(Overloaded{[&](const Command& command) {
                          const auto* visit = std::get_if<Visit>(&command);
                          visit != nullptr ? admit({*visit}, sender) : conductor.obey(command);
                        },
                        [&](const Sighting& sighting) {
                          if (tracker_ == nullptr) throw BadInput("positions need --tracker");
                          if (!tracker_->see(sighting))
                            throw BadInput("more than the limit of {} tracked animals",
                                           LiveTrackerSource::kMostAnimals);
                        },
                        [&](const TuioMessage& message) {
                          admit(tuio_of(sender).hear(message, conductor.now_s()), sender);
                        },
                        [](const Refusal& refusal) { throw BadInput("{}", refusal.why); }},
             request.meaning);
  const auto* change = std::get_if<SetParameter>(std::get_if<Command>(&request.meaning));
  return change != nullptr ? parameter(change->id).text_of(conductor.patch().values[change->id]) : "done";
}

void OscInput::deliver() {
  using Clock = std::chrono::steady_clock;
  Monitor& monitor = engine_.controls.monitor;
  // No longer at a time, so that a flood cannot keep the controls to itself.
  for (const auto until = Clock::now() + std::chrono::milliseconds(5); Clock::now() < until;) {
    const auto packet = socket_.receive();
    if (!packet) return;
    const IpAddress& sender = packet->sender;
    const std::string from = sender.is_this_machine() ? "" : " from " + sender.text();
    for (const OscRequest& request :
         read_osc(packet->bytes, trust_.includes(sender) ? OscSender::trusted : OscSender::stranger)) {
      const std::string source = fmt::format("OSC {}{}", request.address, from);
      try {
        monitor.note(source, act_on(request, sender));
      } catch (const BadInput& error) {
        monitor.note(source, fmt::format("ignored: {}", error.what()));
        log(fmt::format("{} ignored: {}", source, error.what()), "ignored OSC messages");
      }
    }
  }
}

}  // namespace flocksong
