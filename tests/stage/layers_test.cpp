// The shape of the source, as docs/architecture.md gives it.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "stage/base/files.h"

namespace flocksong {
namespace {

// Each may include those before it. Folders on one line are one layer.
const std::vector<std::set<std::string>> kLayers{
    {"core", "core/search", "core/flight"},
    {"metrics"},
    {"audio", "audio/mapping", "audio/harmony", "audio/drones", "audio/grains", "audio/resampling",
     "audio/samples", "audio/tempo", "audio/wings", "audio/effects", "audio/speakers"},
    {"stage/base"},
    {"stage/params"},
    {"stage/config"},
    {"stage/samples"},
    {"stage/control"},
    {"stage/midi"},
    {"stage/tempo"},
    {"stage/show"},
    {"stage/sources"},
    {"stage/engine"},
    {"stage/engine/embed"},
    {"stage/tracks"},
    {"stage/takes"},
    {"stage/view/sky"},
    {"audio/io"},
    {"stage/devices"},
    {"stage/run"},
    {"stage/run/offline"},
    {"stage/web", "stage/web/pages"},
    {"stage/view/widgets"},
    {"stage/view/panel"},
    {"stage/view"},
    {"stage/cli"}};

// Past the last if its folder is not listed.
size_t layer_of(const Path& file) {
  const auto holds_it = [&](const auto& folders) { return folders.contains(file.parent_path().string()); };
  return static_cast<size_t>(std::find_if(kLayers.begin(), kLayers.end(), holds_it) - kLayers.begin());
}

std::vector<Path> source_files() {
  std::vector<Path> files;
  for (const char* top : {"core", "metrics", "audio", "stage"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(Path(FLOCKSONG_SOURCE) / top)) {
      if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(FLOCKSONG_SOURCE));
    }
  }
  return files;
}

TEST(Layers, IncludesRunOneWay) {
  constexpr std::string_view kInclude = "#include \"";
  int includes = 0;
  for (const Path& path : source_files()) {
    EXPECT_LT(layer_of(path), kLayers.size()) << path << " is in no layer";
    std::ifstream file(FLOCKSONG_SOURCE / path);
    for (std::string line; std::getline(file, line);) {
      if (!line.starts_with(kInclude)) continue;
      ++includes;
      EXPECT_LE(layer_of(line.substr(kInclude.size())), layer_of(path)) << path << ": " << line;
    }
  }
  EXPECT_GT(includes, 100);
}

}  // namespace
}  // namespace flocksong
