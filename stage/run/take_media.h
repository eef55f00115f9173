// What lies beside a take: its birds, and a folder with its own copy of each sample that it plays, and of the
// live input. Nothing is ever replaced, so an earlier take of the same name keeps its sounds too.
#pragma once

#include <future>
#include <map>

#include "audio/io/sound_file.h"
#include "stage/engine/player.h"
#include "stage/run/bird_keeper.h"
#include "stage/takes/take_writer.h"

namespace flocksong {

class TakeMedia {
 public:
  // All calls throw std::runtime_error if a file cannot be written.
  TakeMedia(const Path& take, const SoundSetup& sound, size_t most_birds);
  TakeMedia(const TakeMedia&) = delete;
  TakeMedia& operator=(const TakeMedia&) = delete;
  // Without `keep`, the input's file is removed.
  ~TakeMedia();

  // One that names the copies. This must outlive it.
  TakeWriter writer(std::ostream& stream, RunSetup setup, const BirdNames& names);

  // For the swarm's thread, after each step.
  void note_birds(const Source& source, SampleTime at);
  // Writes the birds, and what the player has heard, since the last call.
  void write(Player& player, TakeWriter& take);
  // Also throws for a copy that has failed.
  void flush();
  // `earlier` is the new name of a take that this one has displaced.
  void keep(const std::optional<Path>& earlier);
  // Waits for the copies.
  void close();

 private:
  void open_input();
  std::string name_for(const SharedSample& sample);

  Path take_;
  Path folder_;
  int sample_rate_;
  std::optional<BirdKeeper> birds_;
  std::string input_name_;
  std::optional<SoundFile> input_;
  SampleTime written_;
  bool kept_ = false;
  std::map<uint64_t, std::string> names_;  // By fingerprint.
  std::vector<std::future<void>> copies_;
};

}  // namespace flocksong
