// Reading users' files within limits, and writing files so that a failure loses nothing.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace flocksong {

using Path = std::filesystem::path;

constexpr size_t kKibibyte = 1024;
constexpr size_t kMebibyte = 1024 * kKibibyte;

// These throw BadInput.
std::ifstream open_input(const Path& path, uintmax_t most_bytes);
std::string read_bytes(const Path& path, size_t most_bytes);
std::string read_text(const Path& path, size_t most_bytes);

// The start of a UTF-8 file, without its byte-order mark. Refuses what is plainly not UTF-8.
std::string_view as_text(std::string_view bytes, std::string_view name);

// Lists every file that this thread opens for reading while it lives, however deep in a preset or show it is
// named.
class InputsSeen {
 public:
  InputsSeen();
  InputsSeen(const InputsSeen&) = delete;
  InputsSeen& operator=(const InputsSeen&) = delete;
  ~InputsSeen();

  std::set<Path> paths;

 private:
  InputsSeen* outer_;
};

// Throws BadInput if an output is one of the inputs, or another output. Empty paths are skipped.
void check_distinct(const std::set<Path>& inputs, const std::vector<Path>& outputs);

// As a person names it from this folder. No shell has expanded a ~/ in a file, or after KEY=.
Path path_from(const Path& folder, std::string_view name);

// The extension in lower case, with its dot.
std::string extension_of(const Path& path);

bool have_same_bytes(const Path& a, const Path& b);

// The files in a folder that have this extension, by the time of their last change. Empty if it is missing.
std::vector<Path> newest_first(const Path& folder, std::string_view extension);

// A file that takes its name only once it is whole. Until then, what had that name is untouched.
class PendingFile {
 public:
  explicit PendingFile(const Path& path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  const Path& draft() const { return draft_; }
  // Takes the name, after the draft's bytes are on the disk. The draft may stay open.
  void commit();
  // Before `commit`. What has the name now gets the time of its last change added to it, and the log is told.
  // An empty file, or one with the draft's own bytes, is not worth keeping. Returns its new name, if it has
  // one.
  std::optional<Path> keep_old_file();

 private:
  Path path_;
  Path draft_;
  bool settled_ = false;
};

void write_atomically(const Path& path, std::string_view bytes);

// Waits for any other instance that is changing a file in this folder.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

// Makes an empty file named for the present time, and never takes an existing one's place.
Path create_new_file(const Path& folder, std::string_view extension, std::string_view stem = "flocksong");

// $XDG_CONFIG_HOME/flocksong
Path config_folder();

}  // namespace flocksong
