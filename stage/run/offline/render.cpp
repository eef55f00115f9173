#include "stage/run/offline/render.h"

#include <algorithm>
#include <list>

#include "audio/io/sound_file.h"
#include "stage/base/bad_input.h"
#include "stage/base/log.h"
#include "stage/midi/midi_file.h"
#include "stage/run/take_media.h"
#include "stage/takes/take_writer.h"

namespace flocksong {
namespace {

constexpr double kDefaultLengthS = 60;
constexpr double kEndingS = 0.5;
constexpr double kMidiTailS = 10;
constexpr double kMidiEndingS = 6;

SoundFile::Format format_of(const Path& path, int channels) {
  const std::string extension = extension_of(path);
  if (extension == ".flac" && channels > SoundFile::kMostFlacChannels) {
    throw BadInput("{}: FLAC holds at most {} channels; use .wav", path.string(),
                   SoundFile::kMostFlacChannels);
  }
  if (extension == ".wav") return SoundFile::Format::wav;
  if (extension == ".flac") return SoundFile::Format::flac;
  if (extension == ".ogg" && channels >= 6 && channels <= 8)
    log(fmt::format("{}: Ogg Vorbis makes the last of {} channels the LFE; .wav and .flac do not",
                    path.string(), channels));
  if (extension == ".ogg") return SoundFile::Format::ogg;
  throw BadInput("{}: the output must end in .wav, .flac or .ogg", path.string());
}

std::string in_words(double amount, std::initializer_list<std::pair<double, const char*>> units) {
  for (const auto& [size, name] : units) {
    if (amount >= 2 * size) return fmt::format("{:.0f} {}", amount / size, name);
  }
  return fmt::format("{:.1f} {}", amount / std::rbegin(units)->first, std::rbegin(units)->second);
}

// A show's own length, which is the default, may be months.
void tell_if_long(const RenderJob& job, const SoundSetup& sound, double length_s) {
  const std::string extension = extension_of(job.output);
  // For a sample. The two that compress are guesses.
  const double bytes = (extension == ".wav" ? 3 : (extension == ".flac" ? 2 : 0.2)) +
                       4.0 * static_cast<double>(stems_of(sound.stems).size());
  const double size = bytes * length_s * sound.sample_rate * sound.layout.channels();
  if (length_s <= 3600 && size < 2e9) return;

  const auto in_bytes = [](double amount) {
    return in_words(amount, {{1e12, "TB"}, {1e9, "GB"}, {1e6, "MB"}});
  };
  std::error_code unknown;
  const auto room = static_cast<double>(
      std::filesystem::space(std::filesystem::absolute(job.output).parent_path(), unknown).available);
  log(fmt::format("rendering {}, about {}{}; --seconds sets the length, and Ctrl-C ends it early",
                  in_words(length_s, {{86400, "days"}, {3600, "hours"}, {60, "minutes"}}), in_bytes(size),
                  size > room ? fmt::format(", and only {} are free", in_bytes(room)) : ""));
}

class Outputs {
 public:
  Outputs(const PreparedRun& run, const RenderJob& job) {
    const SoundSetup& sound = run.setup.sound;
    std::vector<Path> paths{job.output};
    for (const LayerRow& stem : stems_of(sound.stems))
      paths.push_back(job.stems / fmt::format("{}.wav", stem.name));
    std::vector<Path> all = paths;
    all.push_back(job.take);
    check_distinct(run.inputs, all);
    for (const Path& path : paths) {
      // A stem may pass full scale where the mix does not.
      const auto format =
          sounds_.empty() ? format_of(path, sound.layout.channels()) : SoundFile::Format::float_wav;
      std::error_code error;
      if (!sounds_.empty()) std::filesystem::create_directories(job.stems, error);
      if (error) throw BadInput("--stems: {}: {}", job.stems.string(), error.message());
      sounds_.emplace_back(pending_.emplace_back(path).draft(), path.string(), format, sound.sample_rate,
                           sound.layout.channels());
    }
    if (job.take.empty()) return;
    take_stream_.open(pending_.emplace_back(job.take).draft(), std::ios::binary);
    take_.emplace(media_.emplace(job.take, sound).writer(take_stream_, run.setup, *run.names));
  }

  void render_block(Engine& engine) {
    const SampleTime left = engine.end() - engine.player.now();
    // The last block may run past the end, and what came there was never heard.
    engine.render_block([&](const JournalEntry& entry) {
      if (entry.moment.at < engine.end()) take_->write(entry);
    });
    if (media_) media_->write_input(engine.player);
    auto sound = sounds_.begin();
    for (const Output& output : engine.player.master().outputs())
      (sound++)->write(output.channels, static_cast<int>(std::min(kBlockTime, left).samples));
  }

  void commit(double length_s) {
    for (SoundFile& sound : sounds_) sound.close();
    if (take_) {
      take_->write(length_s, Gesture{Action::end});
      take_->flush();
      media_->close();
      media_->keep();
      // It may be a performance, which nothing can make again.
      pending_.back().keep_old_file();
    }
    for (PendingFile& file : pending_) file.commit();
  }

 private:
  std::list<PendingFile> pending_;
  std::list<SoundFile> sounds_;
  std::ofstream take_stream_;
  std::optional<TakeMedia> media_;
  std::optional<TakeWriter> take_;
};

}  // namespace

double render(PreparedRun run, const RenderJob& job, const Progress& progress) {
  const MidiFile midi = read_midi_file(job.midi);
  const bool by_midi =
      !job.midi.empty() && !job.seconds && midi.length_s + kMidiTailS > run.length_s.value_or(0);
  const double length_s =
      job.seconds.value_or(by_midi ? midi.length_s + kMidiTailS : run.length_s.value_or(kDefaultLengthS));
  const double ending_s = by_midi ? kMidiEndingS : std::min(kEndingS, length_s / 10);
  run.setup.sound.stems = job.stems.empty() ? StemSet::none : job.stem_set;
  const int rate = run.setup.sound.sample_rate;

  if (!job.midi.empty()) run.inputs.insert(job.midi);
  Outputs outputs(run, job);
  tell_if_long(job, run.setup.sound, length_s);
  Engine engine = run.engine({.journal = !job.take.empty()});
  engine.schedule(midi);
  const bool ends_itself = run.has_ending && length_s == run.length_s;
  engine.end_at(samples_in(length_s, rate),
                ends_itself ? std::nullopt : std::optional(samples_in(ending_s, rate)));
  for (uint64_t block = 0; engine.player.now() < engine.end(); ++block) {
    if (block % 256 == 0 && !progress(engine.now_s() / length_s))
      engine.end_at(engine.player.now() + samples_in(kEndingS, rate), samples_in(kEndingS, rate));
    outputs.render_block(engine);
    for (const std::string& notice : engine.controls.monitor.drain_notices()) log(notice);
  }
  const double written_s = seconds_in(engine.end(), rate);
  outputs.commit(written_s);
  return written_s;
}

void measure(const PreparedRun& run, std::optional<double> seconds, bool birds, std::ostream& out,
             const Progress& progress) {
  const double length_s = seconds.value_or(run.length_s.value_or(kDefaultLengthS));
  Source& source = *run.source;
  Engine engine = run.engine();
  RunSetup setup = run.setup;
  setup.input_file.clear();
  TakeWriter writer(out, "standard output", setup, *run.names);
  for (double time_s = 0;
       (time_s = source.next_time().seconds) < length_s - 1e-9 && progress(time_s / length_s);) {
    engine.measure_next([&](SourceTime at, const Source::Moment& moment) {
      std::visit(Overloaded{[&](const Observation& step) { writer.write(step, birds ? &source : nullptr); },
                            [&](const SoundEvent& event) { writer.write(at.seconds, event); }},
                 moment);
    });
  }
  writer.flush();
}

}  // namespace flocksong
