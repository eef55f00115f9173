// The entry for libFuzzer. FLOCKSONG_READER names the reader.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const char* const reader = std::getenv("FLOCKSONG_READER");
  if (reader == nullptr) std::abort();
  flocksong::read_as(reader, {reinterpret_cast<const char*>(bytes), size});
  return 0;
}
