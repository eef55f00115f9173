#include "audio/io/sound_file.h"

#include <FLAC++/metadata.h>
#include <fmt/format.h>
#include <sndfile.h>

namespace flocksong {
namespace {

constexpr size_t kFramesAWrite = 4096;

// Unless told, libsndfile and most readers take 3, 6, 7 or 8 channels for a cinema's, and one of them for the
// LFE, which players filter or drop. So they get the first of WAVE's other positions, by their bits in its
// mask.
constexpr std::array<std::pair<int, unsigned>, 8> kFullRangePositions{{{SF_CHANNEL_MAP_LEFT, 0x1},
                                                                       {SF_CHANNEL_MAP_RIGHT, 0x2},
                                                                       {SF_CHANNEL_MAP_CENTER, 0x4},
                                                                       {SF_CHANNEL_MAP_REAR_LEFT, 0x10},
                                                                       {SF_CHANNEL_MAP_REAR_RIGHT, 0x20},
                                                                       {SF_CHANNEL_MAP_REAR_CENTER, 0x100},
                                                                       {SF_CHANNEL_MAP_SIDE_LEFT, 0x200},
                                                                       {SF_CHANNEL_MAP_SIDE_RIGHT, 0x400}}};

std::span<const std::pair<int, unsigned>> positions_for(size_t channels) {
  const bool mistaken = channels == 3 || (channels >= 6 && channels <= 8);
  return std::span(kFullRangePositions).first(mistaken ? channels : 0);
}

void name_wav_channels(SNDFILE* file, size_t channels) {
  std::vector<int> map;
  for (const auto& [position, bit] : positions_for(channels)) map.push_back(position);
  if (!map.empty())
    sf_command(file, SFC_SET_CHANNEL_MAP_INFO, map.data(), static_cast<int>(map.size() * sizeof(int)));
}

// FLAC keeps its mask in a comment, which libsndfile cannot write. False if that fails.
bool name_flac_channels(const std::filesystem::path& path, size_t channels) {
  unsigned mask = 0;
  for (const auto& [position, bit] : positions_for(channels)) mask |= bit;
  if (mask == 0 || !std::filesystem::is_regular_file(path)) return true;

  FLAC::Metadata::Chain chain;
  if (!chain.read(path.c_str())) return false;
  FLAC::Metadata::Iterator blocks;
  blocks.init(chain);
  while (blocks.get_block_type() != FLAC__METADATA_TYPE_VORBIS_COMMENT) {
    if (!blocks.next()) return false;
  }
  const std::unique_ptr<FLAC::Metadata::Prototype> comments(blocks.get_block());
  return dynamic_cast<FLAC::Metadata::VorbisComment&>(*comments).append_comment(
             {"WAVEFORMATEXTENSIBLE_CHANNEL_MASK", fmt::format("0x{:04X}", mask).c_str()}) &&
         chain.write();
}

int code_of(SoundFile::Format format) {
  switch (format) {
    case SoundFile::Format::wav: return SF_FORMAT_RF64 | SF_FORMAT_PCM_24;
    case SoundFile::Format::float_wav: return SF_FORMAT_RF64 | SF_FORMAT_FLOAT;
    case SoundFile::Format::flac: return SF_FORMAT_FLAC | SF_FORMAT_PCM_24;
    case SoundFile::Format::ogg: break;
  }
  return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
}

}  // namespace

struct SoundFile::Handle {
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file{nullptr, sf_close};
};

SoundFile::SoundFile(const std::filesystem::path& path, std::string name, Format format, int sample_rate,
                     int channels, const Tags& tags)
    : handle_(std::make_unique<Handle>()),
      path_(path),
      name_(std::move(name)),
      format_(format),
      channels_(static_cast<size_t>(channels)) {
  SF_INFO info{.samplerate = sample_rate, .channels = channels, .format = code_of(format)};
  handle_->file.reset(sf_open(path.c_str(), SFM_WRITE, &info));
  SNDFILE* file = handle_->file.get();
  if (file == nullptr) throw std::runtime_error(name_ + ": cannot write: " + sf_strerror(nullptr));
  sf_command(file, SFC_SET_CLIPPING, nullptr, SF_TRUE);
  if (!tags.title.empty()) sf_set_string(file, SF_STR_TITLE, tags.title.c_str());
  if (!tags.comment.empty()) sf_set_string(file, SF_STR_COMMENT, tags.comment.c_str());
  if (format == Format::wav || format == Format::float_wav) {
    name_wav_channels(file, channels_);
    // Without both, a killed recording reads as empty.
    sf_command(file, SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
    sf_command(file, SFC_SET_UPDATE_HEADER_AUTO, nullptr, SF_TRUE);
  }
}

SoundFile::~SoundFile() = default;

void SoundFile::write(std::span<const Block> channels, int frames) {
  const size_t start = waiting_.size();
  waiting_.resize(start + channels_ * frames);
  for (size_t channel = 0; channel < channels_; ++channel) {
    for (int i = 0; i < frames; ++i) waiting_[start + i * channels_ + channel] = channels[channel][i];
  }
  if (waiting_.size() >= kFramesAWrite * channels_) flush();
}

void SoundFile::flush() {
  if (waiting_.empty()) return;
  const auto count = static_cast<sf_count_t>(waiting_.size());
  errno = 0;
  const bool whole = sf_write_float(handle_->file.get(), waiting_.data(), count) == count;
  waiting_.clear();
  if (!whole || sf_error(handle_->file.get()) != SF_ERR_NO_ERROR) {
    throw std::runtime_error(name_ + ": cannot write: " + sf_strerror(handle_->file.get()));
  }
}

void SoundFile::close() {
  flush();
  if (const int error = sf_close(handle_->file.release()))
    throw std::runtime_error(name_ + ": cannot write: " + sf_error_number(error));
  if (format_ == Format::flac && !name_flac_channels(path_, channels_))
    throw std::runtime_error(name_ + ": cannot write its channels' names");
}

}  // namespace flocksong
