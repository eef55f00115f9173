#include "stage/base/files.h"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <sys/file.h>
#include <sys/stat.h>
#include <algorithm>
#include <atomic>
#include <system_error>
#include <utility>

#include "stage/base/bad_input.h"
#include "stage/base/log.h"
#include "stage/base/text.h"

namespace flocksong {
namespace fs = std::filesystem;
namespace {

thread_local InputsSeen* inputs_seen = nullptr;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_writing(const Path& path) {
  throw std::runtime_error(fmt::format("{}: cannot write: {}", path.string(), last_error()));
}

// False if the name is taken.
bool create(const Path& path) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  return file >= 0 && ::close(file) == 0;
}

bool sync(const Path& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool synced = ::fsync(file) == 0;
  ::close(file);
  return synced;
}

Path create_dated(const Path& stem, std::time_t time, std::string_view extension) {
  const std::string dated = fmt::format("{}-{:%Y%m%d-%H%M%S}", stem.string(), fmt::localtime(time));
  for (int attempt = 1;; ++attempt) {
    const Path path =
        fmt::format("{}{}{}", dated, attempt == 1 ? "" : fmt::format("-{}", attempt), extension);
    if (create(path)) return path;
    if (errno != EEXIST) fail_writing(path);
  }
}

}  // namespace

bool have_same_bytes(const Path& a, const Path& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

std::ifstream open_input(const Path& path, uintmax_t most_bytes) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (error) throw BadInput("{}: {}", path.string(), error.message());
  if (!fs::is_regular_file(status))
    throw BadInput("{}: is {}", path.string(),
                   fs::is_directory(status) ? "a folder, not a file" : "not a regular file");
  if (fs::file_size(path) > most_bytes) {
    throw BadInput("{}: larger than the limit of {} MiB for its kind", path.string(), most_bytes / kMebibyte);
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw BadInput("{}: {}", path.string(), last_error());
  if (inputs_seen != nullptr) inputs_seen->paths.insert(path);
  return stream;
}

InputsSeen::InputsSeen() : outer_(std::exchange(inputs_seen, this)) {}
InputsSeen::~InputsSeen() { inputs_seen = outer_; }

void check_distinct(const std::set<Path>& inputs, const std::vector<Path>& outputs) {
  std::set<Path> written;
  std::error_code error;
  for (const Path& output : outputs) {
    if (output.empty()) continue;
    const auto is_output = [&](const Path& input) { return fs::equivalent(input, output, error); };
    if (std::ranges::any_of(inputs, is_output))
      throw BadInput("{}: this file is named twice: the run reads it, and it would be overwritten",
                     output.string());
    const Path full = fs::weakly_canonical(fs::absolute(output), error);
    if (!error && !written.insert(full).second)
      throw BadInput("{}: this file is named twice, and would be overwritten", output.string());
  }
}

std::string read_bytes(const Path& path, size_t most_bytes) {
  std::ifstream stream = open_input(path, most_bytes);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string_view as_text(std::string_view bytes, std::string_view name) {
  if (bytes.substr(0, 64).find('\0') != std::string_view::npos)
    throw BadInput("{}:1: not UTF-8 text; save it as UTF-8", name);
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes;
}

std::string read_text(const Path& path, size_t most_bytes) {
  return std::string(as_text(read_bytes(path, most_bytes), path.string()));
}

Path path_from(const Path& folder, std::string_view name) {
  const char* home = name.starts_with("~/") ? std::getenv("HOME") : nullptr;
  return home != nullptr ? home / Path(name.substr(2)) : folder / name;
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

std::vector<Path> newest_first(const Path& folder, std::string_view extension) {
  std::vector<std::pair<fs::file_time_type, Path>> dated;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (entry.path().extension() == extension)
      dated.emplace_back(entry.last_write_time(missing), entry.path());
  }
  std::ranges::sort(dated, std::greater());
  std::vector<Path> files;
  files.reserve(dated.size());
  for (auto& [time, file] : dated) files.push_back(std::move(file));
  return files;
}

PendingFile::PendingFile(const Path& path) : path_(path) {
  std::error_code error;
  const auto status = fs::status(path, error);
  if (fs::is_directory(status)) throw BadInput("{}: is a folder, not a file", path.string());
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // A device or a pipe is written in place: renaming would replace it.
    draft_ = path;
    settled_ = true;
    return;
  }
  if (fs::exists(status)) path_ = fs::canonical(path);
  static std::atomic<int> drafts = 0;
  draft_ = path_.parent_path() / fmt::format(".flocksong-{}-{}.part", ::getpid(), ++drafts);
  fs::remove(draft_, error);
  if (create(draft_)) return;
  if (errno == ENOENT) throw BadInput("{}: its folder does not exist", path.string());
  fail_writing(path);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  if (!settled_) fs::remove(draft_, ignored);
}

void PendingFile::commit() {
  if (settled_) return;
  if (!sync(draft_) || ::rename(draft_.c_str(), path_.c_str()) != 0) fail_writing(path_);
  settled_ = true;
  sync(fs::absolute(path_).parent_path());
}

std::optional<Path> PendingFile::keep_old_file() {
  struct stat old{};
  if (settled_ || ::stat(path_.c_str(), &old) != 0 || old.st_size == 0 || have_same_bytes(path_, draft_))
    return std::nullopt;
  Path aside = create_dated(path_.parent_path() / path_.stem(), old.st_mtime, path_.extension().string());
  fs::rename(path_, aside);
  log(fmt::format("the earlier {} is now {}", path_.filename().string(), aside.string()));
  return aside;
}

void write_atomically(const Path& path, std::string_view bytes) {
  PendingFile file(path);
  std::ofstream stream(file.draft(), std::ios::binary);
  if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) fail_writing(path);
  file.commit();
}

FolderLock::FolderLock(const Path& folder) : descriptor_(::open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  ::flock(descriptor_, LOCK_EX);
}
FolderLock::~FolderLock() { ::close(descriptor_); }

Path create_new_file(const Path& folder, std::string_view extension, std::string_view stem) {
  return create_dated(folder / stem, std::time(nullptr), extension);
}

Path config_folder() {
  const char* config = std::getenv("XDG_CONFIG_HOME");
  if (config != nullptr && *config != 0) return Path(config) / "flocksong";
  const char* home = std::getenv("HOME");
  return Path(home != nullptr ? home : ".") / ".config/flocksong";
}

}  // namespace flocksong
