#include <gtest/gtest.h>

#include <algorithm>

#include "stage/base/files.h"

namespace flocksong {
namespace {

TEST(Layers, IncludesRunOneWay) {
  const std::vector<std::string> layers{
      "core/",          "metrics/",       "audio/",      "stage/base/",    "stage/params/", "stage/config/",
      "stage/control/", "stage/midi/",    "stage/show/", "stage/sources/", "stage/tracks/", "stage/takes/",
      "stage/engine/",  "stage/devices/", "stage/run/",  "stage/view/",    "stage/cli/"};
  int includes = 0;
  for (auto layer = layers.begin(); layer != layers.end(); ++layer) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(FLOCKSONG_SOURCE) / *layer)) {
      std::ifstream file(entry.path());
      for (std::string line; entry.is_regular_file() && std::getline(file, line);) {
        if (!line.starts_with("#include \"")) continue;
        ++includes;
        EXPECT_TRUE(
            std::any_of(layers.begin(), layer + 1,
                        [&](const std::string& lower) { return line.starts_with("#include \"" + lower); }))
            << entry.path() << ": " << line;
      }
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace flocksong
