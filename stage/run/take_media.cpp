#include "stage/run/take_media.h"

#include "stage/samples/sample_file.h"

namespace flocksong {

TakeMedia::TakeMedia(const Path& take, const SoundSetup& sound, size_t most_birds)
    : take_(take), folder_(Path(take).replace_extension(".samples")), sample_rate_(sound.sample_rate) {
  // A pipe has nothing beside it.
  const bool is_file = !std::filesystem::exists(take) || std::filesystem::is_regular_file(take);
  if (most_birds > 0 && is_file && bird_file_of(take) != take) birds_.emplace(take, most_birds);
  if (sound.plays_input) open_input();
}

void TakeMedia::open_input() {
  std::filesystem::create_directory(folder_);
  const Path file = create_new_file(folder_, ".wav", "input");
  input_name_ = folder_.filename() / file.filename();
  input_.emplace(file, file, SoundFile::Format::float_wav, sample_rate_, 1);
}

TakeMedia::~TakeMedia() {
  if (kept_ || input_name_.empty()) return;
  std::error_code not_empty;
  std::filesystem::remove(folder_.parent_path() / input_name_, not_empty);
  std::filesystem::remove(folder_, not_empty);
}

TakeWriter TakeMedia::writer(std::ostream& stream, RunSetup setup, const BirdNames& names) {
  setup.input_file = input_name_;
  setup.has_bird_file = birds_.has_value();
  return {stream, take_, setup, names, [this](const SharedSample& sample) { return name_for(sample); }};
}

// The copy is made on a thread of its own, since an hour of sound would hold the take up.
std::string TakeMedia::name_for(const SharedSample& sample) {
  if (!sample->recording) return sample->name;
  const Path path = folder_ / file_name_for(*sample);
  const auto [named, is_new] = names_.try_emplace(sample->fingerprint, folder_.filename() / path.filename());
  if (is_new)
    copies_.push_back(std::async(std::launch::async, [sample, path] { write_sample(*sample, path); }));
  return named->second;
}

void TakeMedia::note_birds(const Source& source, SampleTime at) {
  if (birds_) birds_->note(source, seconds_in(at, sample_rate_));
}

void TakeMedia::keep(const std::optional<Path>& earlier) {
  kept_ = true;
  std::error_code had_none;
  if (earlier) std::filesystem::rename(bird_file_of(take_), bird_file_of(*earlier), had_none);
  if (birds_) birds_->commit();
}

void TakeMedia::write(Player& player, TakeWriter& take) {
  if (birds_) birds_->write();
  player.heard.drain([&](const TimedBlock& timed) {
    if (input_name_.empty()) {
      open_input();
      written_ = timed.at;
      take.name_input(input_name_, seconds_in(timed.at, sample_rate_));
    }
    // What a stalled disk lost is silence, so that the rest stays in time.
    const Block silence{};
    for (; written_ <= timed.at; written_ += kBlockTime)
      input_->write({written_ < timed.at ? &silence : &timed.block, 1});
  });
}

void TakeMedia::flush() {
  if (input_) input_->flush();
  for (std::future<void>& copy : copies_) {
    if (copy.wait_for(std::chrono::seconds(0)) == std::future_status::ready) std::exchange(copy, {}).get();
  }
  std::erase_if(copies_, [](const std::future<void>& copy) { return !copy.valid(); });
}

void TakeMedia::close() {
  for (const std::future<void>& copy : copies_) copy.wait();
  flush();
  if (birds_) birds_->close();
  if (input_) input_->close();
  input_.reset();
}

}  // namespace flocksong
