# A project that uses an installed cfgsmith.
cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C CXX)
find_package(cfgsmith REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE cfgsmith::emit)
