#include "audio/samples/excerpt.h"

#include <gtest/gtest.h>

#include "audio/samples/sinc_table.h"
#include "tests/support/birds.h"
#include "tests/support/recordings.h"

namespace flocksong {
namespace {

Recording recording_of(const Signal& signal, double seconds) {
  const auto sound = sampled(signal, seconds, 48000);
  Recording recording(Recording::Kind::file, 48000, Recording::room_for(std::ssize(sound)));
  for (size_t first = 0; first + kBlockSize <= sound.size(); first += kBlockSize) {
    Block block;
    std::copy_n(&sound[first], kBlockSize, block.begin());
    recording.append(block);
  }
  recording.end_part(std::ssize(sound));
  return recording;
}

// What is played of a sine, less the sine that it should become, against the sine's level.
double error_db(double hz, double step, double level = 1) {
  constexpr int kLength = 2048;
  constexpr double kStart = 1000.37;
  const Recording recording =
      recording_of([&](double time_s) { return level * sine(hz)(time_s); }, 0.2 + step / 20);
  Excerpt excerpt{
      .position = static_cast<double>(recording.whole().first) + kStart, .step = step, .length = 2 * kLength};
  std::vector<float> errors;
  while (excerpt.age < kLength) {
    Block block{};
    excerpt.render(recording, block);
    for (const float sample : block) {
      const double time_s = (kStart + step * static_cast<double>(errors.size())) / 48000;
      errors.push_back(static_cast<float>(sample / level - (hz * step < 24000 ? sine(hz)(time_s) : 0)));
    }
  }
  return decibels(power_of(std::span(errors).subspan(1)) / 0.125);
}

TEST(Excerpt, PlaysWhatFitsTheBandAndStopsWhatWouldAlias) {
  on_every_instruction_set([] {
    for (const double step : {0.25, 0.37, 0.91875, 1.0, 1.01, 1.5, 2.0, 3.3, 4.0}) {
      for (const double played_hz : {100, 3000, 9000, 14000})
        EXPECT_LT(error_db(played_hz / std::max(step, 1.0), step), -60) << played_hz << " at " << step;
      for (const double played_hz : {24100, 30000, 47000, 90000}) {
        if (played_hz / step > 24000) continue;
        EXPECT_LT(error_db(played_hz / step, step), -60) << played_hz << " at " << step;
      }
    }
  });
}

TEST(Excerpt, IsAsCleanWhenQuietAndAtTheFastestSteps) {
  on_every_instruction_set([] {
    for (const double level : {1e-4, 1.0, 1000.0}) EXPECT_LT(error_db(1000, 0.7, level), -75) << level;
    for (const double step : {8.0, 23.7, kFastestStep}) {
      EXPECT_LT(error_db(3000 / step, step), -60) << step;
      EXPECT_LT(error_db(30000 / step, step), -60) << step;
    }
  });
}

TEST(SincTable, NoSoundCanOverflowItsSums) {
  for (double step = 1; step <= kFastestStep; step *= 1.05) {
    const SincTable& table = SincTable::for_step(step);
    for (int phase = 0; phase < table.phases; ++phase) {
      const int16_t* row = &table.weights[size_t{2} * phase * table.row_size];
      for (const double between : {0.0, 0.5, 1.0}) {
        int64_t worst = 0;
        for (int tap = 0; tap < table.row_size; ++tap)
          worst += INT16_MAX * std::abs(row[tap] + std::lround(between * row[table.row_size + tap]));
        EXPECT_LE(worst, INT32_MAX) << step;
      }
    }
  }
}

TEST(Excerpt, IsSilenceBeyondItsRecording) {
  const Recording recording = recording_of(sine(1000), 0.1);
  for (const double position : {-1e6, 0.0, static_cast<double>(recording.held().last), 1e9}) {
    Block block{};
    Excerpt{.position = position, .step = 50, .length = 1000}.render(recording, block);
    EXPECT_EQ(power_of(block), 0) << position;
  }
}

TEST(Recording, FindsEachOnsetToTheMillisecondOverAHum) {
  const Signal taps = bursts([](int burst) { return 900 + 700 * burst; });
  for (const double hum : {0.0, 0.1}) {
    const Recording recording =
        recording_of([&](double time_s) { return taps(time_s) + hum * sine(60)(time_s); }, 2);
    std::vector<double> onsets_s;
    for (const Cut& cut : recording.cuts(recording.held())) {
      const double time_s = static_cast<double>(cut.position - recording.whole().first) / 48000;
      if (cut.struck && time_s > 0.05 && time_s < 1.99) onsets_s.push_back(time_s);
    }
    ASSERT_EQ(onsets_s.size(), 8U) << hum;
    for (int burst = 0; burst < 8; ++burst) EXPECT_NEAR(onsets_s[burst], 0.1 + burst / 4.0, 0.001);
  }
}

TEST(Recording, HasNoSpotInItsSilences) {
  const Recording recording = recording_of(
      [](double time_s) { return sine(200)(time_s) * (time_s > 1 && time_s < 1.5 ? 1 : 0.001); }, 3);
  const auto spots = recording.spots(recording.held());
  EXPECT_NEAR(recording.whole().share_at(static_cast<double>(spots.front().position)), 1 / 3.0, 0.01);
  EXPECT_NEAR(recording.whole().share_at(static_cast<double>(spots.back().position)), 0.5, 0.01);
}

}  // namespace
}  // namespace flocksong
