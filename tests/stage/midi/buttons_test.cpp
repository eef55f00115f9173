// Buttons and lights as devices really have them.
#include "tests/stage/midi/fixture.h"

namespace flocksong {
namespace {

using testing::ElementsAre;

TEST(Buttons, OneThatSendsNoReleaseActsAtEachPress) {
  EXPECT_THAT(Played("button-127-only.mid", sample_map("button-127-only.toml")).gesture_times(),
              ElementsAre(200, 600, 1000));
}

TEST(Buttons, OneThatLatchesActsAtEachPressInItsOwnMode) {
  ControllerMap map = sample_map("button-127-only.toml");
  EXPECT_THAT(Played("button-latching.mid", map).gesture_times(), ElementsAre(200, 1000));
  map.bindings[0].mode = Binding::Mode::latch;
  EXPECT_THAT(Played("button-latching.mid", map).gesture_times(), ElementsAre(200, 600, 1000, 1400));
}

TEST_F(Midi, APedalOnItsWayDownTogglesOnceAndALatchHoldsItsState) {
  bind("cc 4", "hawk.enabled", Binding::Mode::toggle);
  send("B0 04 50 B0 04 60 B0 04 70 B0 04 7F");
  EXPECT_EQ(conductor.patch()["hawk.enabled"], 1);
  bind("cc 5", "do:freeze", Binding::Mode::latch);
  for (const bool on : {true, false, true}) {
    send(on ? "B0 05 7F" : "B0 05 00");
    EXPECT_EQ(conductor.frozen(), on);
  }
}

}  // namespace
}  // namespace flocksong
