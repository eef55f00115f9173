#include "stage/run/recorder.h"

#include "stage/base/bad_input.h"
#include "stage/base/log.h"
#include "stage/base/text.h"

namespace flocksong {

SoundFile::Format recording_format(const std::string& extension, int channels) {
  if (extension == ".wav") return SoundFile::Format::wav;
  if (extension != ".flac") throw BadInput("a recording must end in .wav or .flac");
  if (channels > SoundFile::kMostFlacChannels)
    throw BadInput("FLAC holds at most {} channels; use .wav", SoundFile::kMostFlacChannels);
  return SoundFile::Format::flac;
}

Tags tags_of(const RunSetup& setup) {
  const auto fitted = [](const std::string& text) { return as_utf8(printable(shortened(text, 200))); };
  const auto& encoding = setup.sound.layout.encoding;
  return {.title = fitted(setup.title),
          .comment = fmt::format("Flocksong{}{}, seed {}{}{}", setup.preset.empty() ? "" : ", preset ",
                                 fitted(setup.preset), setup.sound.seed, encoding ? ", " : "",
                                 encoding ? kEncodingNames[static_cast<size_t>(*encoding)] : ""),
          .ambisonic = encoding && encoding != Encoding::binaural};
}

Recorder::Recorder(Player& player, const PreparedRun& run, const Path& recording, const Path& take)
    : player_(player),
      sound_(run.setup.sound),
      tags_(tags_of(run.setup)),
      frame_(static_cast<size_t>(sound_.layout.channels())) {
  if (!recording.empty())
    at_location("--record: " + recording.string(),
                [&] { recording_format(extension_of(recording), sound_.layout.channels()); });
  // They take their names now and not at the end, so that a kill leaves them to be found.
  FileSet files;
  if (!take.empty()) take_.emplace(files.add_take(take), run);
  if (!recording.empty()) begin_recording(files.add_performance(recording).path(), recording);
  take_ ? take_->write_in_place(files) : files.commit();
  keeps_take_ = take_.has_value();
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      wakeup_.wait(40);
      work(false);
    }
  });
}

void Recorder::close() {
  if (!thread_.joinable()) return;
  thread_.request_stop();
  wakeup_.wake();
  thread_.join();
  toggle_ = recording_.has_value();
  work(true);
  keeps_take_ = false;
}

void Recorder::toggle_recording(RecordFormat format) {
  format_ = format;
  toggle_ = true;
  wakeup_.wake();
}

Recorder::State Recorder::state() const {
  const std::scoped_lock lock(mutex_);
  return {state_.recording, state_.problem,
          state_.recording.empty() ? 0 : seconds_in({blocks_ * kBlockSize}, sound_.sample_rate)};
}

void Recorder::complain(const std::string& problem) {
  log(problem);
  const std::scoped_lock lock(mutex_);
  state_.problem = problem;
}

void Recorder::begin_recording(const Path& file, const Path& name) {
  recording_.emplace(file, name.string(), recording_format(extension_of(name), sound_.layout.channels()),
                     sound_.sample_rate, sound_.layout.channels(), tags_);
  blocks_ = 0;
  player_.set_taping(true);
  const std::scoped_lock lock(mutex_);
  state_ = {name.string(), ""};
}

void Recorder::end_recording() {
  player_.set_taping(false);
  recording_.reset();
  const std::scoped_lock lock(mutex_);
  state_.recording.clear();
}

void Recorder::write_tape() {
  while (player_.tape.size() >= frame_.size()) {
    for (Block& channel : frame_) {
      channel = *player_.tape.front();
      player_.tape.pop();
    }
    if (recording_) recording_->write(frame_);
    ++blocks_;
  }
  if (recording_) recording_->flush();
  if (!toggle_.exchange(false)) return;
  if (recording_) {
    recording_->close();
    log("recorded " + state().recording);
    end_recording();
  } else {
    const std::string extension = format_ == RecordFormat::flac ? ".flac" : ".wav";
    recording_format(extension, sound_.layout.channels());
    const Path file = create_new_file(std::filesystem::current_path(), extension);
    begin_recording(file, file);
  }
}

void Recorder::write_journal(bool last) {
  player_.journal.drain([&](const JournalEntry& entry) {
    if (keeps_take_) take_->write(entry);
  });
  if (!keeps_take_) return;
  take_->write_beside(player_);
  last ? take_->close() : take_->flush();
}

void Recorder::work(bool last) {
  try {
    write_tape();
  } catch (const std::exception& error) {
    end_recording();
    complain(fmt::format("{}; the recording has ended, and the sound goes on", error.what()));
  }
  try {
    write_journal(last);
  } catch (const std::exception& error) {
    keeps_take_ = false;
    complain(fmt::format("{}; the take has ended, and the sound goes on", error.what()));
  }
  const uint64_t losses = player_.tape_losses() + (keeps_take_ ? player_.journal_losses() : 0);
  if (std::exchange(losses_, losses) < losses)
    complain("the disk fell behind, and part of what is being written is missing");
}

}  // namespace flocksong
