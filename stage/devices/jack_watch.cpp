#include "stage/devices/jack_watch.h"

namespace flocksong {

std::unique_ptr<JackWatch> JackWatch::open() {
  auto watch = std::make_unique<JackWatch>();
  watch->client_ = jack_client_open("flocksong-watch", JackNoStartServer, nullptr);
  if (watch->client_ == nullptr) return nullptr;
  const JackProcessCallback count = [](jack_nframes_t /*frames*/, void* self) {
    ++static_cast<JackWatch*>(self)->cycles_;
    return 0;
  };
  jack_set_process_callback(watch->client_, count, watch.get());
  return jack_activate(watch->client_) == 0 ? std::move(watch) : nullptr;
}

JackWatch::~JackWatch() {
  if (client_ != nullptr) jack_client_close(client_);
}

bool JackWatch::connected(const std::string& port, std::string_view client_prefix) const {
  const jack_port_t* found = jack_port_by_name(client_, port.c_str());
  const char** others = found != nullptr ? jack_port_get_all_connections(client_, found) : nullptr;
  bool ours = false;
  for (const char** other = others; other != nullptr && *other != nullptr; ++other)
    ours |= std::string_view(*other).starts_with(client_prefix);
  jack_free(static_cast<void*>(others));
  return ours;
}

}  // namespace flocksong
