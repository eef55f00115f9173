// What the benchmarks measure with.
#pragma once

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <ctime>

namespace flocksong {

constexpr int kRate = 48000;

// Nanoseconds for each of `count` things that an iteration does.
inline benchmark::Counter each(double count) {
  return {count * 1e-9, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

inline double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

inline double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace flocksong
