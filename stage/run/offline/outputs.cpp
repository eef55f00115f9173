#include "stage/run/offline/outputs.h"

#include "stage/base/bad_input.h"
#include "stage/run/offline/painter.h"

namespace flocksong {

Outputs::Outputs(const PreparedRun& run, const RenderJob& job)
    : sound_(run.setup.sound),
      start_(samples_in(job.start_s, sound_.sample_rate)),
      tags_(tags_of(run.setup)),
      sounds_(run.setup, start_) {
  std::vector<Path> stems;
  for (const LayerRow& stem : stems_of(sound_.stems))
    stems.push_back(job.stems / fmt::format("{}.wav", stem.name));
  std::vector<Path> all{job.output, job.take};
  all.insert(all.end(), stems.begin(), stems.end());
  check_distinct(run.inputs, all);
  open_main(run, job);
  for (const Path& stem : stems) {
    std::error_code error;
    std::filesystem::create_directories(job.stems, error);
    if (error) throw BadInput("--stems: {}: {}", job.stems.string(), error.message());
    // A stem may pass full scale where the mix does not.
    sounds_.add(pending_.emplace_back(stem).draft(), stem, SoundFile::Format::float_wav);
  }
  const std::string extension = extension_of(job.output);
  if (job.lufs)
    mastering_.emplace(job.output, sound_, *job.lufs, extension != ".wav" && extension != ".flac");
  if (job.take.empty()) return;
  take_stream_.open(pending_.emplace_back(job.take).draft(), std::ios::binary);
  take_.emplace(media_.emplace(job.take, sound_, run.request.most_kept_birds)
                    .writer(take_stream_, run.setup, *run.names));
}

void Outputs::open_main(const PreparedRun& run, const RenderJob& job) {
  output_ = job.output;
  const std::string extension = extension_of(job.output);
  painter_ = job.painter;
  frame_rate_ = job.frame_rate;
  frame_ = -static_cast<int64_t>(job.start_s * frame_rate_);
  if (job.is_video() && !job.floats) {
    pending_.emplace_back(job.output);
    sounds_.add(video_.emplace(job).sound_draft(), job.output, SoundFile::Format::float_wav);
    return;
  }
  if (extension == ".mid" || job.is_frame()) {
    if (job.lufs || job.floats || !job.stems.empty())
      throw BadInput("{}: it has no sound, so --loudness, --float and --stems do not apply",
                     job.output.string());
    pending_.emplace_back(job.output);
    if (!job.is_frame()) notes_.emplace(sound_.sample_rate, start_);
    beats_a_bar_ = static_cast<int>(run.setup.patch["tempo.bar"]);
    return;
  }
  const auto format = sound_format_of(job.output, run.setup.sound.layout.channels(), job.floats);
  sounds_.add(pending_.emplace_back(job.output).draft(), job.output, format);
}

void Outputs::read_meters(Engine& engine, SampleTime at) {
  engine.player.meters.drain([&](const Meters& meters) {
    meters_.note(meters);
    if (notes_) notes_->note(at, meters.clock.bpm, meters.voices, meters.fade);
  });
  engine.player.grains.drain([&](const SoundingGrain& grain) {
    meters_.note(grain);
    if (notes_) notes_->note(grain.strike, meters_.fade());
  });
}

void Outputs::watch(Engine& engine) {
  engine.feeder.on_step = [this, &source = engine.feeder.source()](const Observation& seen,
                                                                   const Cue& /*cue*/, SampleTime at) {
    if (media_) media_->note_birds(source, at);
    if (painter_ != nullptr) painter_->note(std::make_shared<Snapshot>(source, seen, at));
  };
}

// Each frame's time is counted from the start, and not from the last, so the picture cannot drift.
void Outputs::draw_frames(Engine& engine) {
  const auto time_of = [&](int64_t frame) {
    return start_ + samples_in(static_cast<double>(frame) / frame_rate_, sound_.sample_rate);
  };
  for (; time_of(frame_) < std::min(engine.player.now(), engine.end()); ++frame_) {
    Readout readout{.sample_rate = sound_.sample_rate, .sound = {.playhead = time_of(frame_)}};
    readout.note(engine.controls);
    readout.source_scale = engine.feeder.source_scale();
    meters_.describe(readout);
    painter_->advance(readout, static_cast<float>(1 / frame_rate_));
    if (frame_ >= 0 && video_) video_->write(painter_->paint());
    if (frame_ == 0 && !video_) write_draft(painter_->paint_png());
  }
}

void Outputs::write_sound(const Master& master, SampleTime at, SampleTime end) {
  if (at + kBlockTime <= start_) return;
  channels_.clear();
  for (const Output& output : master.outputs())
    channels_.insert(channels_.end(), output.channels.begin(), output.channels.end());
  mastering_ ? mastering_->keep(channels_) : sounds_.write(channels_, at, end);
}

void Outputs::render_block(Engine& engine) {
  const SampleTime at = engine.player.now();
  // The last block may run past the end, and what came there was never heard.
  engine.render_block([&](const JournalEntry& entry) {
    if (entry.moment.at < engine.end()) take_->write(entry);
  });
  if (media_) media_->write(engine.player, *take_);
  if (notes_ || painter_ != nullptr) read_meters(engine, at);
  if (painter_ != nullptr) draw_frames(engine);
  write_sound(engine.player.master(), at, engine.end());
}

void Outputs::write_draft(std::string_view bytes) {
  std::ofstream stream(pending_.front().draft(), std::ios::binary);
  if (!(stream << bytes).flush()) throw std::runtime_error(output_.string() + ": cannot write");
}

void Outputs::commit(SampleTime end) {
  const SampleTime first_block{start_.samples / kBlockSize * kBlockSize};
  if (mastering_)
    mastering_->finish([&](Bus& channels, SampleTime at) { sounds_.write(channels, first_block + at, end); });
  sounds_.close();
  if (video_) video_->finish(pending_.front().draft(), tags_);
  if (notes_) write_draft(notes_->bytes(end, beats_a_bar_, tags_.title, tags_.comment));
  if (take_) {
    take_->write(seconds_in(end, sound_.sample_rate), Gesture{Action::end});
    take_->flush();
    media_->close();
    // It may be a performance, which nothing can make again.
    media_->keep(pending_.back().keep_old_file());
  }
  for (PendingFile& file : pending_) file.commit();
}

}  // namespace flocksong
