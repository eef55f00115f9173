// An .mp4 or a .webm. The picture is encoded as it comes, and the sound joins it at the end, when it can have
// been mastered. All throw std::runtime_error.
#pragma once

#include "audio/io/sound_file.h"
#include "stage/base/drafts.h"
#include "stage/base/ffmpeg.h"
#include "stage/run/offline/render.h"

namespace flocksong {

class VideoFile {
 public:
  explicit VideoFile(const RenderJob& job);

  // Where the sound is to be written, as a .wav.
  const Path& sound_draft() const { return sound_.path(); }
  // RGBA, from the top.
  void write(std::span<const uint8_t> frame) { encoder_.feed(frame); }
  void finish(const Path& draft, const Tags& tags);

 private:
  std::vector<std::string> encoding(const RenderJob& job) const;

  std::string name_;
  bool is_webm_;
  Draft picture_, sound_;
  Ffmpeg encoder_;
};

}  // namespace flocksong
