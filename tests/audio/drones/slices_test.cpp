#include <gtest/gtest.h>

#include "tests/support/scratch.h"
#include "tests/support/sound.h"

namespace flocksong {
namespace {

// A take of one flock that stands still while a wave in one measure crosses its slices, from 4 s to 8 s.
Sound crossed(const char* measure, bool leftward, const std::string& set = "drone.slices=1") {
  std::string take = R"({"format":"flocksong-take","version":1,"space":"sky"})";
  for (int step = 0; step < 600; ++step) {
    std::vector<std::string> slices;
    for (int slice = 0; slice < 8; ++slice) {
      const double wave =
          std::max(0.0, 1 - std::abs((step - 240) / 30.0 - 0.5 - (leftward ? 7 - slice : slice)));
      slices.push_back(
          fmt::format(R"({{"position":[{},0,0],"density":20,"{}":{}}})", 120 * slice - 420, measure, wave));
    }
    take += fmt::format(
        "\n"
        R"({{"t":{},"flocks":[{{"id":1,"count":2000,"polarization":0.98,"centroid":[0,0,0],)"
        R"("diameter":900,"elongation":0.5{}}}]}})",
        step / 60.0, step < 540 ? fmt::format(R"(,"slices":[{}])", fmt::join(slices, ",")) : "");
  }
  const Scratch scratch;
  return play({.source = scratch.write("wave.jsonl", take), .sets = {set, "weather.amount=0"}}, 10);
}

double balance_at_db(const Sound& sound, int slice) {
  const Sound part = sound.part(4.1 + slice / 2.0, 4.5 + slice / 2.0);
  return decibels(power_of(part.channel(1)) / power_of(part.channel(0)));
}

TEST(Slices, AWaveIsHeardCrossingFromOneSpeakerToTheOther) {
  // In the reverb a held note wanders from side to side by itself.
  const Sound no_wave = crossed("nothing", false);
  for (const char* measure : {"fear", "braking", "bank"}) {
    for (const bool leftward : {false, true}) {
      const Sound sound = crossed(measure, leftward);
      std::vector<double> place;
      std::vector<double> balance;
      for (int slice = 0; slice < 8; ++slice) {
        place.push_back(slice);
        balance.push_back((balance_at_db(sound, slice) - balance_at_db(no_wave, slice)) *
                          (leftward ? -1 : 1));
      }
      fmt::print("{}: {:.1f}\n", measure, fmt::join(balance, " "));
      EXPECT_GT(rank_correlation(place, balance), 0.9) << measure;
      EXPECT_LT(balance.front(), -2) << measure;
      EXPECT_GT(balance.back(), 2) << measure;
    }
  }
}

TEST(Slices, ComeAndGoWithoutAClickAndByDefaultChangeNothing) {
  EXPECT_LT(click_db(crossed("fear", false)), -54);
  EXPECT_TRUE(crossed("fear", false, "drone.slices=0").samples ==
              crossed("fear", true, "drone.slices=0").samples);
  EXPECT_EQ(Patch()["drone.slices"], 0);
}

}  // namespace
}  // namespace flocksong
