#include "stage/config/picture_file.h"

#include <stb/stb_image.h>

#include "stage/base/bad_input.h"

namespace flocksong {

std::string checked_picture(const Path& path) {
  open_input(path, 256 * kMebibyte);
  int width = 0;
  int height = 0;
  if (stbi_info(path.c_str(), &width, &height, nullptr) == 0)
    throw BadInput("{}: not a JPEG or PNG picture", path.string());
  if (std::max(width, height) > kWidestPicturePx)
    throw BadInput("{}: larger than the limit of {} pixels a side", path.string(), kWidestPicturePx);
  return std::filesystem::absolute(path);
}

Picture::Picture(const Path& path)
    : rgba(stbi_load(checked_picture(path).c_str(), &width, &height, nullptr, 4), stbi_image_free) {
  if (!rgba) throw BadInput("{}: the picture is damaged", path.string());
}

}  // namespace flocksong
