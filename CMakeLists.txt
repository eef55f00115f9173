cmake_minimum_required(VERSION 3.25)
project(flocksong VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "An instrument that makes music from measurements of a swarm")

option(FLOCKSONG_TESTS "Build the tests" OFF)
option(FLOCKSONG_BENCHMARKS "Build the benchmarks" OFF)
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
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# No fused multiply-add unless a kernel asks for it: neighbour sets must not depend on the instruction set.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
# Kernels keep vectors in structs, which Arm's and RISC-V's scalable vectors do not allow.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

include(GNUInstallDirs)
include(cmake/Libraries.cmake)

# Each folder is a library of all the sources in it.
function(flocksong_layer name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(flocksong_${name} STATIC ${sources})
  target_include_directories(flocksong_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(flocksong_${name} PUBLIC ${ARGN})
endfunction()

flocksong_layer(core core glm::glm PkgConfig::highway TBB::tbb)
flocksong_layer(metrics metrics flocksong_core)
flocksong_layer(audio audio flocksong_metrics)
#LAYERS
