cmake_minimum_required(VERSION 3.25)
project(circling LANGUAGES CXX)

find_package(flocksong 1.0 REQUIRED)
add_executable(circling circling.cpp)
target_link_libraries(circling PRIVATE flocksong::flocksong)
