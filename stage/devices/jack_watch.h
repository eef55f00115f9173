// A JACK client of our own that tells what RtMidi cannot: whether the server still runs, and whether a
// port that has its old name is still connected.
#pragma once

#include <jack/jack.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

namespace flocksong {

class JackWatch {
 public:
  // Null if no server is running. It never starts one.
  static std::unique_ptr<JackWatch> open();
  ~JackWatch();

  // It stops rising when the server dies or freezes.
  uint64_t cycles() const { return cycles_; }
  bool connected(const std::string& port, std::string_view client_prefix) const;

 private:
  jack_client_t* client_ = nullptr;
  std::atomic<uint64_t> cycles_ = 0;
};

}  // namespace flocksong
