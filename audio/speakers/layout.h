// Where the speakers stand, and how each is wired.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/speakers/direction.h"

namespace flocksong {

constexpr size_t kMostSpeakers = 32;  // Subwoofers apart.
constexpr int kMostChannels = 64;
constexpr float kLongestDelayMs = 200;

class Head;

struct Speaker {
  std::string name;
  float angle_degrees = 0;  // Clockwise from the stage's x = 0.
  int channel = 1;          // From 1.
  float trim_db = 0;
  float delay_ms = 0;
  bool dead = false;  // Its neighbours take its share, and its channel is silent.
  bool subwoofer = false;
  float elevation_degrees = 0;  // Above the ears.

  Vec3 direction() const { return direction_of(angle_degrees / 360, elevation_degrees * kDegree); }
  bool operator==(const Speaker&) const = default;
};

// What the channels hold, if they are not speakers' feeds.
enum class Encoding : uint8_t { ambix1, ambix3, binaural };
constexpr std::array<std::string_view, 3> kEncodingNames{"ambix1", "ambix3", "binaural"};

struct Layout {
  bool ring = false;              // It goes round the listener. Otherwise it is a stereo pair.
  std::vector<Speaker> speakers;  // With an encoding, its channels.
  std::optional<Encoding> encoding;
  std::shared_ptr<const Head> head;  // Binaural needs one before it can play.

  // Two is stereo, and more are an even ring.
  static Layout of(int count);
  static Layout of(Encoding encoding);

  bool operator==(const Layout&) const = default;
  int channels() const;
  // The speakers that sounds are panned between, in order of angle.
  std::vector<Speaker> panned() const;
};

}  // namespace flocksong
