// OSC from the network to the controls. For the conductor's thread.
#pragma once

#include "stage/control/osc.h"
#include "stage/devices/udp_socket.h"
#include "stage/engine/controls.h"
#include "stage/sources/live_tracker_source.h"

namespace flocksong {

class OscInput {
 public:
  // `tracker` may be null.
  OscInput(const Endpoint& endpoint, LiveTrackerSource* tracker);

  int descriptor() const { return socket_.descriptor(); }
  void deliver(Controls& controls);

 private:
  // Returns what happened. Throws BadInput.
  std::string act_on(const OscRequest& request, Conductor& conductor);

  UdpSocket socket_;
  LiveTrackerSource* tracker_;
  Tuio tuio_;
};

}  // namespace flocksong
