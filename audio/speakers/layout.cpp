#include "audio/speakers/layout.h"

#include <algorithm>

namespace flocksong {

Layout Layout::of(int count) {
  if (count == 2) return {false, {{"left", 0, 1}, {"right", 180, 2}}};
  Layout layout{true, {}};
  for (int i = 0; i < count; ++i) {
    layout.speakers.push_back(
        {"speaker " + std::to_string(i + 1), static_cast<float>(360.0 * i / count), i + 1});
  }
  return layout;
}

Layout Layout::of(Encoding encoding) {
  if (encoding == Encoding::binaural) return {true, {{"left ear", 0, 1}, {"right ear", 0, 2}}, encoding};
  Layout layout{true, {}, encoding};
  for (int index = 0; index < (encoding == Encoding::ambix1 ? 4 : 16); ++index)
    layout.speakers.push_back({"ACN " + std::to_string(index), 0, index + 1});
  return layout;
}

int Layout::channels() const {
  int highest = 0;
  for (const Speaker& speaker : speakers) highest = std::max(highest, speaker.channel);
  return highest;
}

std::vector<Speaker> Layout::panned() const {
  std::vector<Speaker> result = speakers;
  std::erase_if(result, [](const Speaker& speaker) { return speaker.dead || speaker.subwoofer; });
  std::stable_sort(result.begin(), result.end(),
                   [](const Speaker& a, const Speaker& b) { return a.angle_degrees < b.angle_degrees; });
  return result;
}

}  // namespace flocksong
