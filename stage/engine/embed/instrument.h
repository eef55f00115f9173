// Flocksong inside another program: give it positions, and pull sound.
//
// This is the only installed header. Link the CMake target flocksong::flocksong.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace flocksong {

// A place in stage pixels. The presets expect neighbours about 29 px apart on a stage of 1920 by 1080.
struct Position {
  uint32_t id;  // Below 1,000,000. It stays with its animal.
  float x;
  float y;
};

class __attribute__((visibility("default"))) Instrument {
 public:
  // `preset` is a built-in name or a .toml file. Two channels are stereo, and 3 to 32 a ring.
  // Throws std::runtime_error if any of these is bad.
  explicit Instrument(std::string_view preset = "dusk", int sample_rate = 48000, int channels = 2,
                      uint64_t seed = 1);
  ~Instrument();

  // `feed` and `set` are for one thread, and may allocate. Both throw std::runtime_error on bad input.
  //
  // All the animals of one moment. Times must rise. It is heard at the next pull, and its encounters
  // within a sixtieth of a second. Returns false, and is not heard, if 256 moments are waiting.
  bool feed(double time_s, std::span<const Position> positions);
  // As with --set, for example set("reverb.level", "-9").
  void set(std::string_view key, std::string_view value);

  // Fills whole interleaved frames. For one thread, which may be a real-time one: it neither allocates nor
  // locks.
  void pull(std::span<float> samples) noexcept;

 private:
  class Workings;
  std::unique_ptr<Workings> workings_;
};

}  // namespace flocksong
