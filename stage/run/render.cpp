#include "stage/run/render.h"

#include <algorithm>
#include <list>

#include "audio/io/sound_file.h"
#include "stage/base/bad_input.h"
#include "stage/engine/offline.h"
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
  if (extension == ".ogg") return SoundFile::Format::ogg;
  throw BadInput("{}: the output must end in .wav, .flac or .ogg", path.string());
}

class Outputs {
 public:
  Outputs(const PreparedRun& run, const RenderJob& job) {
    const SoundSetup& sound = run.setup.sound;
    std::vector<Path> paths{job.output};
    for (const std::string_view name : kStemNames) {
      if (!job.stems.empty()) paths.push_back(job.stems / fmt::format("{}.wav", name));
    }
    std::vector<Path> all = paths;
    all.push_back(job.take);
    check_distinct({run.request.source, run.request.tracks, job.midi}, all);
    for (const Path& path : paths) {
      const auto format = format_of(path, sound.layout.channels());
      std::error_code error;
      if (!sounds_.empty()) std::filesystem::create_directories(job.stems, error);
      if (error) throw BadInput("--stems: {}: {}", job.stems.string(), error.message());
      sounds_.emplace_back(pending_.emplace_back(path).draft(), path.string(), format, sound.sample_rate,
                           sound.layout.channels());
    }
    if (job.take.empty()) return;
    take_stream_.open(pending_.emplace_back(job.take).draft(), std::ios::binary);
    take_.emplace(take_stream_, job.take.string(), run.setup, *run.names);
  }

  void write(Player& player, int frames) {
    auto sound = sounds_.begin();
    for (const Output& output : player.master().outputs()) (sound++)->write(output.channels, frames);
    // The last block may run past the end, and what came there was never heard.
    const SampleTime end = player.now() - kBlockSize + frames;
    player.journal.drain([&](const JournalEntry& entry) {
      if (entry.moment.at < end) take_->write(entry);
    });
  }

  void commit(double length_s) {
    for (SoundFile& sound : sounds_) sound.close();
    if (take_) {
      take_->write(length_s, Gesture{Action::end});
      take_->flush();
    }
    for (PendingFile& file : pending_) file.commit();
  }

 private:
  std::list<PendingFile> pending_;
  std::list<SoundFile> sounds_;
  std::ofstream take_stream_;
  std::optional<TakeWriter> take_;
};

}  // namespace

void check_distinct(std::initializer_list<Path> inputs, const std::vector<Path>& outputs) {
  std::vector<Path> seen;
  std::error_code error;
  for (const Path& input : inputs) {
    if (std::filesystem::exists(input, error)) seen.push_back(std::filesystem::canonical(input));
  }
  for (const Path& output : outputs) {
    if (output.empty()) continue;
    const Path full = std::filesystem::weakly_canonical(std::filesystem::absolute(output), error);
    if (!error && std::find(seen.begin(), seen.end(), full) != seen.end())
      throw BadInput("{}: this file is named twice, and would be overwritten", output.string());
    seen.push_back(full);
  }
}

double render(PreparedRun run, const RenderJob& job, const Progress& progress) {
  const MidiFile midi = job.midi.empty()
                            ? MidiFile{}
                            : parse_midi_file(read_bytes(job.midi, kLargestMidiFileBytes), job.midi.string());
  const bool by_midi = !job.midi.empty() && !job.seconds;
  const double length_s =
      job.seconds.value_or(by_midi ? midi.length_s + kMidiTailS : run.length_s.value_or(kDefaultLengthS));
  const double ending_s = by_midi ? kMidiEndingS : std::min(kEndingS, length_s / 10);
  run.setup.sound.stems = !job.stems.empty();
  const int rate = run.setup.sound.sample_rate;

  Outputs outputs(run, job);
  Offline offline(run, {.journal = !job.take.empty()}, midi);
  SampleTime end = std::llround(length_s * rate);
  SampleTime fade_at = run.has_ending && length_s == run.length_s
                           ? end
                           : end - std::llround(ending_s * rate) - 2 * int64_t{kBlockSize};
  for (SampleTime now = 0; now < end; now += kBlockSize) {
    if (now % (int64_t{256} * kBlockSize) == 0 &&
        !progress(static_cast<double>(now) / static_cast<double>(end)) && now < fade_at) {
      fade_at = now;
      end = std::min<SampleTime>(end, now + std::llround(kEndingS * rate));
    }
    if (now >= fade_at) {
      const auto seconds = static_cast<float>(std::max<SampleTime>(end - now - 2 * int64_t{kBlockSize}, 0)) /
                           static_cast<float>(rate);
      offline.controls.conductor.perform({.action = Action::fade_out, .seconds = seconds});
      fade_at = end;
    }
    offline.render_block();
    outputs.write(offline.player, static_cast<int>(std::min<SampleTime>(kBlockSize, end - now)));
  }
  const double written_s = static_cast<double>(end) / rate;
  outputs.commit(written_s);
  return written_s;
}

void measure(const PreparedRun& run, std::optional<double> seconds, bool birds, std::ostream& out,
             const Progress& progress) {
  const double length_s = seconds.value_or(run.length_s.value_or(kDefaultLengthS));
  Source& source = *run.source;
  Controls controls(run);
  TakeWriter writer(out, "standard output", run.setup, *run.names);
  for (double time_s = 0; (time_s = source.next_time_s()) < length_s - 1e-9 && progress(time_s / length_s);) {
    controls.advance(time_s);
    for (const SoundEvent& event : controls.conductor.drain_sound_events()) writer.write(time_s, event);
    source.obey(controls.conductor.drain_swarm_orders());
    std::visit(Overloaded{[&](const Observation& observation) {
                            writer.write(observation, birds ? &source : nullptr);
                          },
                          [&](const SoundEvent& event) { writer.write(time_s, event); }},
               source.next());
  }
  writer.flush();
}

}  // namespace flocksong
