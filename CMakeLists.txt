cmake_minimum_required(VERSION 3.25)
project(flocksong VERSION 2.0.0 LANGUAGES CXX
        DESCRIPTION "An instrument that makes music from measurements of a swarm")

option(FLOCKSONG_TESTS "Build the tests and the benchmarks" OFF)
option(FLOCKSONG_FUZZERS "Build the fuzzers (needs Clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No fused multiply-add unless a kernel asks for it: neighbour sets must not depend on the instruction set.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
# Kernels keep vectors in structs, which Arm's and RISC-V's scalable vectors do not allow.
# A processor with SSSE3 and no SSE4 is too old to be worth a build of each kernel.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3)")
# Every arm64 has NEON. Highway 1.0 would choose it at run time only where there is AES too, which a Pi 4 lacks.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
  # Its vectors can be members only if all code has its options. No AES is emitted unless a kernel asks for it.
  add_compile_options(-march=armv8-a+crypto)
endif()

include(GNUInstallDirs)
include(cmake/BuiltInFiles.cmake)
include(cmake/Libraries.cmake)

# Each layer is a library of all the sources in its folders.
function(flocksong_layer name folders)
  list(TRANSFORM folders APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  add_library(flocksong_${name} STATIC ${sources})
  target_include_directories(flocksong_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(flocksong_${name} PUBLIC ${ARGN})
  # Files spend their time in the same library headers, so a layer is compiled as one. A kernel includes itself
  # for each instruction set, and so stands alone, except for the lint, which reads one set.
  set_target_properties(flocksong_${name} PROPERTIES UNITY_BUILD ON)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} is_kernel REGEX "foreach_target" LIMIT_COUNT 1)
    if(is_kernel AND NOT CMAKE_UNITY_BUILD)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

flocksong_layer(core "core;core/search;core/flight" glm::glm PkgConfig::highway TBB::tbb)
flocksong_layer(metrics metrics flocksong_core)
flocksong_layer(audio "audio;audio/mapping;audio/harmony;audio/drones;audio/grains;audio/resampling;audio/samples;audio/tempo;audio/wings;audio/effects;audio/speakers"
                flocksong_metrics)
flocksong_layer(audio_io audio/io flocksong_audio PkgConfig::devices PkgConfig::sound_files fmt::fmt)
flocksong_layer(base stage/base PkgConfig::qr_codes fmt::fmt Threads::Threads)
flocksong_layer(params stage/params flocksong_base flocksong_audio)
flocksong_layer(config stage/config flocksong_params PkgConfig::toml PkgConfig::pictures PkgConfig::heads)
target_compile_definitions(flocksong_config PRIVATE FLOCKSONG_HEAD="${FLOCKSONG_HEAD}")
flocksong_embed(flocksong_config)
flocksong_layer(samples stage/samples flocksong_config PkgConfig::sound_files)
flocksong_layer(control stage/control flocksong_samples ${OSCPACK_LIBRARY})
target_include_directories(flocksong_control SYSTEM PUBLIC ${OSCPACK_INCLUDE})
flocksong_layer(midi stage/midi flocksong_control)
flocksong_layer(tempo stage/tempo flocksong_midi)
flocksong_layer(show stage/show flocksong_midi)
flocksong_layer(sources stage/sources flocksong_control)
flocksong_layer(tracks stage/tracks flocksong_sources ${CSV_LIBRARY} PkgConfig::track_text)
flocksong_layer(takes stage/takes flocksong_engine nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::packing)
flocksong_layer(engine stage/engine flocksong_tempo flocksong_show flocksong_sources)
flocksong_layer(devices stage/devices flocksong_engine flocksong_audio_io)
flocksong_layer(run "stage/run;stage/run/offline" flocksong_devices flocksong_tracks flocksong_takes PkgConfig::systemd
                PkgConfig::loudness)
flocksong_layer(web stage/web flocksong_run PkgConfig::http)
flocksong_layer(view "stage/view;stage/view/sky;stage/view/widgets;stage/view/panel"
                flocksong_run PkgConfig::window OpenGL::OpenGL ${CMAKE_DL_LIBS})
# Xlib's macros must not reach other files.
set_source_files_properties(stage/view/display_loss.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(flocksong_view SYSTEM PUBLIC ${IMGUI_BACKENDS})
target_compile_definitions(flocksong_view PRIVATE FLOCKSONG_FONT="${FLOCKSONG_FONT}")

file(GLOB cli_sources CONFIGURE_DEPENDS stage/cli/*.cpp)
add_executable(flocksong_program ${cli_sources})
set_target_properties(flocksong_program PROPERTIES OUTPUT_NAME flocksong UNITY_BUILD ON)
target_link_libraries(flocksong_program PRIVATE flocksong_view flocksong_web CLI11::CLI11)
target_compile_definitions(flocksong_program PRIVATE FLOCKSONG_VERSION="${PROJECT_VERSION}")

# What other programs link. Only the installed header's class is visible in it.
add_library(flocksong SHARED stage/engine/embed/instrument.cpp)
# Its name never changes, so that a program linked against one release runs with every later one.
set_target_properties(flocksong PROPERTIES VERSION 1.${PROJECT_VERSION} SOVERSION 1)
target_link_libraries(flocksong PRIVATE flocksong_engine)
target_link_options(flocksong PRIVATE LINKER:--as-needed)
target_compile_features(flocksong PUBLIC cxx_std_20)

# Half of the compiler's time went to optimizing code that runs once, or once a frame.
foreach(layer IN ITEMS audio_io base config control devices midi program run show tempo web)
  target_compile_options(flocksong_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
foreach(layer IN ITEMS engine params sources takes tracks view)
  target_compile_options(flocksong_${layer} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()

# All that is installed.
add_custom_target(flocksong_products DEPENDS flocksong_program flocksong)

if(FLOCKSONG_TESTS OR FLOCKSONG_FUZZERS)
  add_library(flocksong_readers STATIC tests/fuzz/readers.cpp)
  target_link_libraries(flocksong_readers PUBLIC flocksong_run)
  # Only Clang can link it, but it is always compiled, so that it is always checked.
  add_library(fuzzer_entry OBJECT tests/fuzz/fuzzer.cpp)
  target_link_libraries(fuzzer_entry PUBLIC flocksong_readers)
endif()
if(FLOCKSONG_FUZZERS)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry -fsanitize=fuzzer)
endif()
if(FLOCKSONG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
