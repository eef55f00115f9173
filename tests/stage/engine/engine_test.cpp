#include "stage/engine/engine.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/sound.h"

namespace flocksong {
namespace {

SampleTime at_second(double seconds) { return samples_in(seconds, 48000); }

// An engine with a performance of its own, and all that it has sounded.
struct Performance {
  Performance(const Request& request, const std::string& next_preset)
      : run(prepare(request)), engine(run.engine()) {
    engine.schedule(at_second(0.5), Note{57, true});
    engine.schedule(at_second(1), RecallPreset{next_preset, 1});
    engine.schedule(at_second(2.2), Gesture{Action::scatter});
  }
  bool play_block() {
    engine.render_block();
    sound.append(engine.player.master().channels());
    return engine.now_s() < 3;
  }
  void play_all() {
    while (play_block()) {
    }
  }

  PreparedRun run;
  Engine engine;
  Sound sound;
};

TEST(Engine, TwoInOneProcessEachEqualTheirSoloRuns) {
  const auto first = [] { return Performance({.source = "dusk", .seed = 2}, "hawk"); };
  const auto second = [] { return Performance({.source = "glass", .seed = 3, .speakers = "5"}, "swifts"); };
  std::array solo{first(), second()};
  for (Performance& each : solo) each.play_all();

  std::array in_turn{first(), second()};
  for (bool more = true; more; in_turn[1].play_block()) more = in_turn[0].play_block();

  std::array at_once{first(), second()};
  std::jthread other([&] { at_once[0].play_all(); });
  at_once[1].play_all();
  other.join();

  for (size_t i = 0; i < 2; ++i) {
    EXPECT_GT(solo[i].sound.level_db(), -35);
    EXPECT_TRUE(in_turn[i].sound.samples == solo[i].sound.samples);
    EXPECT_TRUE(at_once[i].sound.samples == solo[i].sound.samples);
  }
}

TEST(Engine, ACommandActsAtTheFirstBlockFromItsTimeWhateverTheOrderGiven) {
  const PreparedRun run = prepare({});
  Engine engine = run.engine({.journal = true});
  engine.schedule(SampleTime{641}, Note{3, true});
  engine.schedule(SampleTime{640}, Note{1, true});
  engine.schedule(SampleTime{640}, Engine::MidiInput{"keys", {0x90, 2, 100}});
  engine.schedule(SampleTime{700}, RecallPreset{"no such", 0});
  std::vector<std::pair<int, SampleTime>> notes;
  while (engine.now_s() < 0.1) {
    engine.render_block([&](const JournalEntry& entry) {
      if (const auto* note = std::get_if<Note>(std::get_if<SoundEvent>(&entry.moment.what)))
        notes.emplace_back(note->key, entry.moment.at);
    });
  }
  EXPECT_EQ(notes, (decltype(notes){{1, SampleTime{640}}, {2, SampleTime{640}}, {3, SampleTime{704}}}));
  EXPECT_THAT(engine.controls.monitor.lines().back().outcome, testing::HasSubstr("unknown preset"));
  EXPECT_THAT(engine.controls.monitor.drain_notices(),
              testing::Contains(testing::HasSubstr("unknown preset")));
}

TEST(Engine, AnEndingCanBeBroughtForwardAndNoFadeUndoesIt) {
  const Sound sound = play(Request{}, 4, [](Engine& engine, double time_s) {
    if (time_s == 0) engine.end_at(at_second(60), at_second(1));
    if (time_s == 1) engine.end_at(at_second(3), at_second(1));
    if (time_s == 0) engine.schedule(at_second(2.5), Gesture{.action = Action::fade_in, .seconds = 0});
  });
  EXPECT_GT(sound.part(1.5, 2).level_db(), -30);
  EXPECT_GT(sound.part(2.9, 2.95).peak(), 0);
  EXPECT_LT(sound.part(2.9, 3).peak(), 0.01F);
  EXPECT_EQ(sound.part(3, 4).peak(), 0);
}

TEST(SwarmMailbox, LosesNothingThatWasPostedBetweenTwoCollections) {
  SwarmMailbox mailbox;
  mailbox.post({.patch = Patch(), .gestures = {{Action::kick}}, .new_seed = 7});
  mailbox.post({.gestures = {{Action::scatter}, {Action::kick}}, .standing = {.frozen = true}});
  const SwarmOrders orders = mailbox.drain_orders();
  EXPECT_TRUE(orders.patch && orders.new_seed == 7U && orders.gestures.size() == 2 && orders.standing.frozen);
  const SwarmOrders again = mailbox.drain_orders();
  EXPECT_TRUE(!again.patch && !again.new_seed && again.gestures.empty() && again.standing.frozen);
}

}  // namespace
}  // namespace flocksong
