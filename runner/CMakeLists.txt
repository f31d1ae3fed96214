# cfgsmith-runner by itself, for a machine that has none of cfgsmith's libraries.
# scripts/build-runner configures this folder; the main build does not read this file.
cmake_minimum_required(VERSION 4.4)
project(cfgsmith-runner LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE MinSizeRel CACHE STRING "Build type" FORCE)
endif()
# Older than the rest, as it is built with whatever cross-compiler a device has.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Khronos's headers suit every system, but those that lie beside them on this one do not.
find_path(VULKAN_HEADERS vulkan/vulkan.hpp HINTS $ENV{VULKAN_SDK}/include /usr/include
  REQUIRED NO_CMAKE_FIND_ROOT_PATH)
find_path(SPIRV_HEADERS spirv/unified1/spirv.hpp HINTS $ENV{VULKAN_SDK}/include /usr/include
  REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(COPY ${VULKAN_HEADERS}/vulkan ${VULKAN_HEADERS}/vk_video ${SPIRV_HEADERS}/spirv
  DESTINATION khronos)

find_package(Threads REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp program/*.cpp)
add_executable(cfgsmith-runner ${sources})
target_include_directories(cfgsmith-runner PRIVATE ..)
target_include_directories(cfgsmith-runner SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/khronos)
target_compile_options(cfgsmith-runner PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(cfgsmith-runner PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# It keeps windows.h, and its macros, from the other files.
set_source_files_properties(program/system.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MINGW)
  # One file to copy, with the stack that a compiler gets on Linux.
  target_link_options(cfgsmith-runner PRIVATE -static -s LINKER:--stack,8388608)
endif()
