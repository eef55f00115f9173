#include <gmock/gmock.h>

#include "tests/support/scratch.h"

// No test may read or write the user's own presets and bindings.
int main(int argc, char** argv) {
  const flocksong::Scratch config;
  setenv("XDG_CONFIG_HOME", config.path().c_str(), 1);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
