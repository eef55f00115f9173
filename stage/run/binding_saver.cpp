#include "stage/run/binding_saver.h"

#include <algorithm>

#include "stage/base/file_set.h"

namespace flocksong {

void BindingSaver::save(const std::vector<Binding>& bindings) {
  if (bindings == saved_) return;
  const auto is_among = [](const Binding& binding, const std::vector<Binding>& list) {
    return std::ranges::count(list, binding) > 0;
  };

  std::filesystem::create_directories(file_.parent_path());
  const FolderLock lock(file_.parent_path());
  std::vector<Binding> merged;
  if (std::filesystem::exists(file_)) merged = controller_map_named(file_.string()).bindings;
  std::erase_if(merged,
                [&](const Binding& old) { return is_among(old, saved_) && !is_among(old, bindings); });
  for (const Binding& binding : bindings) {
    if (is_among(binding, saved_)) continue;
    std::erase_if(merged, [&](const Binding& old) { return binding.replaces(old); });
    merged.push_back(binding);
  }
  if (merged.size() > kMostBindings) throw std::runtime_error("there is no room for more");
  write_atomically(file_, controller_map_text({.bindings = merged}));
  saved_ = bindings;
}

}  // namespace flocksong
