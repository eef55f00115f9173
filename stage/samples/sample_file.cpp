#include "stage/samples/sample_file.h"

#include "audio/denormals.h"
#include "audio/samples/input_memory.h"
#include "core/random.h"
#include "stage/base/bad_input.h"
#include "stage/base/median.h"
#include "stage/base/text.h"
#include "stage/config/sample_names.h"
#include "stage/samples/sound_reader.h"

namespace flocksong {
namespace {

constexpr int kLowestSampleRate = 8000;
constexpr int kHighestSampleRate = 48000;

struct Plan {
  std::vector<Path> files;
  std::vector<double> lengths_s;
  int sample_rate = kLowestSampleRate;

  // libsamplerate may give a few more than the ratio says.
  int64_t most_samples(size_t file) const {
    return samples_in(lengths_s[file], sample_rate).samples + kBlockSize;
  }
};

double room_for_s(double length_s) {
  constexpr double kWithCopies = 3.5;
  return length_s * (length_s <= kLongestCopiedS ? kWithCopies : 1);
}

// From the headers alone, so that a refusal is quick.
Plan plan_for(const std::string& name, double room_s) {
  Plan plan{names_a_file(name) ? files_of(name) : std::vector<Path>{name}};
  double total_s = 0;
  for (const Path& file : plan.files) {
    const SoundReader reader(file);
    if (reader.seconds() == 0) throw BadInput("{}: the file holds no sound", file.string());
    total_s += plan.lengths_s.emplace_back(reader.seconds());
    plan.sample_rate = std::clamp(reader.sample_rate(), plan.sample_rate, kHighestSampleRate);
    if (total_s > kLongestSampleS)
      throw BadInput("{}: longer than the limit of {} hours for a sample", name, kLongestSampleS / 3600);
  }
  if (room_for_s(total_s) > room_s)
    throw BadInput("{}: with the samples in use, it passes the limit for them all", name);
  return plan;
}

// False if it was stopped.
bool read_part(const Plan& plan, size_t index, Recording& recording, const std::stop_token& stop) {
  SoundReader reader(plan.files[index]);
  reader.convert_to(plan.sample_rate);
  const bool filtered = !reader.is_own_copy();
  const FlushDenormals flush;  // The filter's memory dies away in a silence.
  RumbleFilter rumble(plan.sample_rate);
  int64_t length = 0;
  Block block;
  for (int read = 0; length < plan.most_samples(index) && (read = reader.read(block)) > 0; length += read) {
    if (stop.stop_requested()) return false;
    const auto heard = std::span(block).first(read);
    if (length == 0) rumble.start_with(heard);
    if (filtered) rumble.render(heard);
    recording.append(block);
  }
  if (!recording.end_part(length)) throw BadInput("{}: the file is silent", plan.files[index].string());
  return true;
}

std::span<const float> samples_of(const Recording& recording, Stretch stretch) {
  return {recording.at(stretch.first), static_cast<size_t>(stretch.length())};
}

void describe(Sample& sample) {
  const Recording& recording = *sample.recording;
  const Stretch whole = recording.whole();
  const auto spots = recording.spots(recording.held());
  std::vector<double> periods;
  for (const Spot& spot : spots) {
    if (spot.period > 0) periods.push_back(spot.period);
  }
  if (4 * periods.size() >= spots.size())
    sample.hz = static_cast<float>(recording.sample_rate() / *median(periods));

  const auto columns = static_cast<float>(sample.outline.size());
  for (size_t column = 0; column < sample.outline.size(); ++column) {
    const Stretch stretch =
        whole.part(static_cast<float>(column) / columns, static_cast<float>(column + 1) / columns);
    float peak = 0;
    for (const float value : samples_of(recording, stretch)) peak = std::max(peak, std::abs(value));
    sample.outline[column] = peak;
  }
  const float peak = std::ranges::max(sample.outline);
  for (float& column : sample.outline) column /= peak;

  sample.fingerprint = static_cast<uint64_t>(recording.sample_rate());
  for (const Stretch part : recording.parts()) {
    const auto sound = samples_of(recording, part);
    const std::string_view bytes(reinterpret_cast<const char*>(sound.data()), sound.size_bytes());
    sample.fingerprint = scramble(sample.fingerprint) ^ std::hash<std::string_view>()(bytes);
  }
}

void write_part(const Recording& recording, Stretch part, const Path& path) {
  SF_INFO info{
      .samplerate = recording.sample_rate(), .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
  SNDFILE* file = sf_open(path.c_str(), SFM_WRITE, &info);
  if (file == nullptr) throw std::runtime_error(sf_strerror(nullptr));
  // It would hold the time, and so no two copies would be alike.
  sf_command(file, SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  sf_set_string(file, SF_STR_COMMENT, kOwnCopyMark);
  const bool whole = sf_write_float(file, recording.at(part.first), part.length()) == part.length();
  const std::string error = sf_strerror(file);
  if (sf_close(file) != 0 || !whole) throw std::runtime_error(error);
}

}  // namespace

SharedSample read_sample(const std::string& name, double room_s, const std::stop_token& stop) {
  const Plan plan = plan_for(name, room_s);
  int64_t room = 0;
  for (size_t index = 0; index < plan.files.size(); ++index)
    room += Recording::room_for(plan.most_samples(index));
  const auto sample = std::make_shared<Sample>(Sample{name});
  try {
    Recording& recording = sample->recording.emplace(Recording::Kind::file, plan.sample_rate, room);
    for (size_t index = 0; index < plan.files.size(); ++index) {
      if (!read_part(plan, index, recording, stop)) return nullptr;
    }
    if (seconds_of(*sample) <= kLongestCopiedS && !recording.make_copies(stop)) return nullptr;
  } catch (const std::bad_alloc&) {
    throw BadInput("{}: there is not enough memory for it", name);
  }
  describe(*sample);
  return sample;
}

double seconds_of(const Sample& sample) {
  return sample.recording ? seconds_in({sample.recording->whole().length()}, sample.recording->sample_rate())
                          : 0;
}

double room_taken_s(const Sample& sample) { return room_for_s(seconds_of(sample)); }

void write_sample(const Sample& sample, const Path& path) {
  const auto parts = sample.recording->parts();
  for (size_t index = 0; index < parts.size(); ++index)
    write_part(*sample.recording, parts[index],
               parts.size() == 1 ? path : path / fmt::format("{:04}.wav", index));
}

}  // namespace flocksong
