#include "stage/run/offline/video_file.h"

#include <fmt/format.h>

namespace flocksong {

VideoFile::VideoFile(const RenderJob& job)
    : name_(job.output),
      is_webm_(extension_of(job.output) == ".webm"),
      picture_(name_ + ".picture"),
      sound_(name_ + ".sound"),
      encoder_(encoding(job), name_) {}

std::vector<std::string> VideoFile::encoding(const RenderJob& job) const {
  // Starlings are specks, which a usual quality smears. Version 7 takes the colours' tags only from the
  // frames.
  // clang-format off
  std::vector<std::string> words{
      "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", fmt::format("{}x{}", job.size.x, job.size.y),
      "-framerate", fmt::format("{}", job.frame_rate), "-i", "pipe:0",
      "-vf", "scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709"};
  if (is_webm_) words.insert(words.end(), {"-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1", "-f", "webm"});
  if (!is_webm_) words.insert(words.end(), {"-c:v", "libx264", "-crf", "17", "-preset", "fast", "-f", "mp4"});
  // clang-format on
  words.push_back(Ffmpeg::url_of(picture_.path()));
  return words;
}

void VideoFile::finish(const Path& draft, const Tags& tags) {
  encoder_.finish();
  std::vector<std::string> words{
      "-i", Ffmpeg::url_of(picture_.path()), "-i", Ffmpeg::url_of(sound_.path()), "-c:v", "copy"};
  words.insert(words.end(), {"-metadata", "title=" + tags.title, "-metadata", "comment=" + tags.comment});
  if (is_webm_) words.insert(words.end(), {"-c:a", "libopus", "-b:a", "192k", "-f", "webm"});
  if (!is_webm_)
    words.insert(words.end(), {"-c:a", "aac", "-b:a", "256k", "-movflags", "+faststart", "-f", "mp4"});
  words.push_back(Ffmpeg::url_of(draft));
  Ffmpeg(words, name_).finish();
}

}  // namespace flocksong
