#include <gtest/gtest.h>

#include "audio/wings/noise_bands.h"
#include "tests/support/birds.h"
#include "tests/support/sound.h"

namespace flocksong {
namespace {

// Two calm flocks, left and right. From 6 s on, `change` acts on the right one.
Sound wings_of(const std::function<void(Measures&)>& change, const std::string& set = "wings.hiss=0") {
  const auto script = [&](Observation& o) {
    o.flocks = {steady_flock(1, 60, 300), steady_flock(2, 60, 1620)};
    for (Flock& flock : o.flocks) flock.measures.turning = 1;
    if (o.time_s > 6) change(o.flocks[1].measures);
  };
  return play(scripted(kNoLayers + "wings.level=0" + set, script), 9);
}

TEST(Wings, AreFaintInCalmAndBurstOutWhereBirdsTurnBrakeOrTakeFright) {
  for (const auto change : {+[](Measures& m) { m.turning = 4; }, +[](Measures& m) { m.braking = 0.3F; },
                            +[](Measures& m) { m.fear = 0.4F; }}) {
    const Sound sound = wings_of(change);
    EXPECT_LT(sound.part(3, 6).level_db(), -45);
    EXPECT_GT(sound.part(6.05, 6.2).level_db(), -28);
    EXPECT_GT(balance_db(sound.part(6.05, 7)), 8);
  }
}

TEST(Wings, ClapOnlyAtTheStartOfAFright) {
  const Sound sound = wings_of([](Measures& m) { m.fear = 0.4F; }, "wings.rush=0");
  EXPECT_GT(sound.part(6, 6.4).level_db() - sound.part(8, 9).level_db(), 12);
}

TEST(Wings, HissMoreWithSpeedAndRoarLowWithDisorder) {
  const Sound faster = wings_of([](Measures& m) { m.speed = 130; }, "wings.roar=0");
  EXPECT_GT(faster.part(7, 9).level_db() - faster.part(4, 6).level_db(), 4);
  const Sound disordered = wings_of([](Measures& m) { m.polarization = 0.6F; });
  EXPECT_GT(disordered.part(6.1, 7).level_db() - disordered.part(4, 6).level_db(), 12);
  EXPECT_GT(band_power(disordered, 100, 600), 2 * band_power(disordered, 600, 10000));
}

TEST(Wings, ThreeAnimalsAreHeardAndNoneAreNot) {
  const auto level_of = [](int count) {
    const auto script = [&](Observation& o) { o.swarm = steady_flock(1, count).measures; };
    return play(scripted(kNoLayers + "wings.level=0", script), 2).level_db();
  };
  EXPECT_GT(level_of(3), -35);
  EXPECT_LT(level_of(0), -200);
}

TEST(Wings, DoNotRoarWhileFlocksAreForming) {
  const auto script = [](Observation& o) {
    o.flocks = {steady_flock(1, 120)};
    o.swarm = o.flocks[0].measures;
    if (o.time_s < 0.5) o.flocks[0].state = FlockState::forming;
  };
  const Sound sound = play(scripted(kNoLayers + "wings.level=0" + "wings.hiss=0", script), 3);
  EXPECT_LT(sound.part(0, 0.5).level_db(), sound.part(1, 3).level_db() + 3);
}

TEST(Wings, WhistleTheChord) {
  const auto script = [](Observation& o) {
    o.flocks = {steady_flock(1)};
    o.flocks[0].measures.fear = 1;
  };
  const Sound sound =
      play(scripted(kNoLayers + "wings.level=0" + "wings.tone=1" + "wings.hiss=0", script), 6).part(2, 6);
  double on_the_root = 0;
  for (const double hz : {587.3, 1174.6}) on_the_root += band_power(sound, 0.94 * hz, 1.06 * hz);
  EXPECT_GT(on_the_root, 0.8 * band_power(sound, 20, 20000));
}

TEST(Kernels, ANoiseBandHasItsPowerAtItsPitchWhateverItsWidth) {
  on_every_instruction_set([] {
    for (const float damping : {0.05F, 1.0F}) {
      NoiseBands noises{.warped_top_hz = warped(22000, 48000)};
      std::iota(noises.noise_state.begin(), noises.noise_state.end(), 12345);
      for (NoiseBands::Band& band : noises.bands) band.warped_hz.fill(warped(1000, 48000));
      noises.bands[2].damping = damping;
      noises.bands[2].gain[13] = 0.1F;
      Sound sound{.channels = 2};
      for (int block = 0; block < 3000; ++block) {
        Frames frames;
        render(noises, frames);
        sound.append(std::array{channel_of(frames, 13), channel_of(frames, 12)});
      }
      EXPECT_NEAR(decibels(power_of(sound.channel(0))), -20, 0.5);
      EXPECT_EQ(power_of(sound.channel(1)), 0);
      EXPECT_GT(band_power(sound, 600, 1650), 0.48 * band_power(sound, 20, 20000));
    }
  });
}

}  // namespace
}  // namespace flocksong
