// Writes .wav, .flac and .ogg through libsndfile. Not for the audio thread.
#pragma once

#include <filesystem>
#include <memory>

#include "audio/block.h"

namespace flocksong {

struct Tags {
  std::string title;
  std::string comment;
};

class SoundFile {
 public:
  // All but `float_wav` clip at full scale.
  enum class Format : uint8_t { wav, float_wav, flac, ogg };
  static constexpr int kMostFlacChannels = 8;

  // A .wav is readable after a kill up to its last flush, and may pass 4 GiB.
  // All of these throw std::runtime_error, which calls the file `name`.
  SoundFile(const std::filesystem::path& path, std::string name, Format format, int sample_rate, int channels,
            const Tags& tags = {});
  ~SoundFile();

  void write(std::span<const Block> channels, int frames = kBlockSize);
  void was_renamed(const std::filesystem::path& path) { path_ = path; }
  void flush();
  void close();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
  std::filesystem::path path_;
  std::string name_;
  Format format_;
  size_t channels_;
  std::vector<float> waiting_;
};

}  // namespace flocksong
