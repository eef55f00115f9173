find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(flocksong_test_support OBJECT ${support_sources})
target_link_libraries(flocksong_test_support PUBLIC flocksong_run GTest::gmock rapidcheck)
target_compile_definitions(flocksong_test_support PUBLIC FLOCKSONG_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(flocksong_test_support PUBLIC -O1)

function(flocksong_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE flocksong_test_support)
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON)
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_filter=-Long*)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 900)
endfunction()

# The slowest first, so that the others run beside it.
flocksong_test(presets)
flocksong_test(core)
flocksong_test(metrics)
flocksong_test(audio)
flocksong_test(stage)
foreach(folder IN ITEMS presets core)
  add_test(NAME long_${folder} COMMAND ${folder}_tests --gtest_filter=Long* CONFIGURATIONS long)
endforeach()
target_link_libraries(stage_tests PRIVATE flocksong_readers flocksong_web flocksong ${CMAKE_DL_LIBS})

# A MIDI controller that the end-to-end tests can plug in.
add_executable(fake_controller end_to_end/fake_controller.cpp)
target_link_libraries(fake_controller PRIVATE PkgConfig::devices)

add_executable(fake_drummer end_to_end/fake_drummer.cpp)
target_link_libraries(fake_drummer PRIVATE PkgConfig::devices)

add_executable(fake_systemd end_to_end/fake_systemd.cpp)
target_link_libraries(fake_systemd PRIVATE PkgConfig::systemd)
add_library(fake_sequencer MODULE end_to_end/fake_sequencer.cpp)
add_library(fake_card MODULE end_to_end/fake_card.cpp)
add_library(fake_pi MODULE end_to_end/fake_pi.cpp)
set_target_properties(fake_sequencer fake_card fake_pi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(PYTEST pytest-3 pytest PATHS /usr/bin NO_DEFAULT_PATH REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS end_to_end/test_*.py)
set(busy_suites core metrics audio stage presets long_core long_presets test_brought_sounds test_brought_tracks
                test_commands test_full_disk test_headphones test_install test_outputs test_release_1_interface
                test_release_1_sound test_render test_samples test_scripts test_takes test_tracks)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  set(only "")
  if(name STREQUAL test_restarts)
    set(only CONFIGURATIONS long)
  elseif(name STREQUAL test_desktops)
    # Each case plays in real time, so the ways through PipeWire's JACK and through ALSA wait for scripts/long.
    set(only -k "not (jack or alsa)")
    add_test(NAME long_desktops COMMAND ${PYTEST} -q -p no:cacheprovider ${suite} -k "jack or alsa" CONFIGURATIONS long)
    set_tests_properties(long_desktops PROPERTIES ENVIRONMENT FLOCKSONG_BUILD=${PROJECT_BINARY_DIR} RUN_SERIAL ON)
  endif()
  add_test(NAME ${name} COMMAND ${PYTEST} -q -p no:cacheprovider ${suite} ${only})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLOCKSONG_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 900)
  # These run in real time, so they wait for the suites that keep a core busy. Those on jackd have only one name for
  # it. The window's drawing would starve another suite, and another's servers would cost the desktops' their samples.
  if(name MATCHES "desktops|jack|midi|recovery|restarts|staff_page|timeline|visitors|web|window")
    set_tests_properties(${name} PROPERTIES DEPENDS
      "${busy_suites}")
  endif()
  if(name MATCHES "jack|midi|recovery|restarts")
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK jackd)
  elseif(name MATCHES "desktops|page|web|window")
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)
  endif()
endforeach()

find_package(benchmark REQUIRED)
add_executable(bench bench/bench.cpp bench/files.cpp bench/sound.cpp bench/swarm.cpp)
set_target_properties(bench PROPERTIES UNITY_BUILD ON)
target_link_libraries(bench PRIVATE flocksong_run benchmark::benchmark)
add_executable(soak bench/soak.cpp)
target_link_libraries(soak PRIVATE flocksong_run)

# The tests build this against an installed copy. Here it is compiled only so that it is checked.
configure_file(../stage/engine/embed/instrument.h include/flocksong/instrument.h COPYONLY)
add_library(embed_example OBJECT ../docs/examples/embed/circling.cpp)
target_include_directories(embed_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
