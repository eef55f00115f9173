#include "audio/io/sound_file.h"

#include <sndfile.h>

namespace flocksong {
namespace {

constexpr size_t kFramesAWrite = 4096;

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
                     int channels)
    : handle_(std::make_unique<Handle>()), name_(std::move(name)), channels_(static_cast<size_t>(channels)) {
  SF_INFO info{.samplerate = sample_rate, .channels = channels, .format = code_of(format)};
  handle_->file.reset(sf_open(path.c_str(), SFM_WRITE, &info));
  SNDFILE* file = handle_->file.get();
  if (file == nullptr) throw std::runtime_error(name_ + ": cannot write: " + sf_strerror(nullptr));
  sf_command(file, SFC_SET_CLIPPING, nullptr, SF_TRUE);
  if (format == Format::wav || format == Format::float_wav) {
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
}

}  // namespace flocksong
