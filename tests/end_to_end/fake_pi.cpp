// Preloaded under an emulator, it hides AES from the processor's features, as on a Raspberry Pi 4.
#include <dlfcn.h>
#include <sys/auxv.h>

extern "C" __attribute__((visibility("default"))) unsigned long getauxval(unsigned long type) noexcept {
  constexpr unsigned long kAesAndPmull = 0x18;
  const auto real = reinterpret_cast<unsigned long (*)(unsigned long)>(dlsym(RTLD_NEXT, "getauxval"));
  return real(type) & ~(type == AT_HWCAP ? kAesAndPmull : 0);
}
