cmake_minimum_required(VERSION 4.4)
project(cfgsmith VERSION 0.3.0 LANGUAGES C CXX
  DESCRIPTION "A control-flow fuzzer for SPIR-V compilers")

option(CFGSMITH_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "cfgsmith needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# There are no modules, and a file that is scanned for them cannot be compiled in a batch.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# The compiler's C++ library may be newer than the system's, and in no folder that the loader searches.
find_library(CFGSMITH_CXX_LIBRARY stdc++ PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH)
if(CFGSMITH_CXX_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  file(REAL_PATH ${CFGSMITH_CXX_LIBRARY} cxx_library)
  cmake_path(GET cxx_library PARENT_PATH cxx_library_folder)
  list(APPEND CMAKE_BUILD_RPATH ${cxx_library_folder})
  list(APPEND CMAKE_INSTALL_RPATH ${cxx_library_folder})
endif()
# Most of the compile time is in the libraries' headers, so each folder is compiled in few pieces.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile sources in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# Debian's Abseil includes <ciso646>, which warns. GCC also sees uninitialised storage in its inlined
# vectors where there is none.
add_compile_options(-Wno-cpp $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
find_package(CLI11 REQUIRED)

# One library per folder, less any folder inside it that is a library already.
function(cfgsmith_layer folder)
  cmake_parse_arguments(ARG "" "EXCEPT" "PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET folder FILENAME name)
  set(target cfgsmith_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*.hpp)
  if(ARG_EXCEPT)
    list(FILTER sources EXCLUDE REGEX /${folder}/${ARG_EXCEPT}/)
  endif()
  add_library(${target} STATIC ${sources})
  target_sources(${target} PUBLIC FILE_SET HEADERS FILES ${headers})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT cfgsmithTargets
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cfgsmith)
endfunction()

if(TARGET SPIRV-Tools-static)
  set(spirv_tools SPIRV-Tools-static)
else()
  set(spirv_tools SPIRV-Tools)
endif()

cfgsmith_layer(support EXCEPT preloaded PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  absl::flat_hash_map absl::flat_hash_set absl::strings
  PRIVATE Boost::headers PkgConfig::re2 PkgConfig::xxhash)
include(cmake/preloads.cmake)
cfgsmith_layer(model PUBLIC cfgsmith_support PRIVATE PkgConfig::xxhash)
cfgsmith_layer(solver PUBLIC cfgsmith_model PRIVATE PkgConfig::z3)
cfgsmith_layer(alloy PUBLIC cfgsmith_solver PRIVATE pugixml::pugixml)
cfgsmith_layer(generator/growth PUBLIC cfgsmith_model)
cfgsmith_layer(generator EXCEPT growth PUBLIC cfgsmith_alloy cfgsmith_growth TBB::tbb)
cfgsmith_layer(spirv PUBLIC cfgsmith_model SPIRV-Headers::SPIRV-Headers
  PRIVATE ${spirv_tools} PkgConfig::re2)
include(cmake/opcodes.cmake)
# It needs no Z3. Once installed it brings the generator along, so that one name gives a program both.
cfgsmith_layer(emit PUBLIC cfgsmith_spirv cfgsmith_growth $<INSTALL_INTERFACE:cfgsmith::generator>)
# It links none of the others, and finds the Vulkan loader at run time.
cfgsmith_layer(runner EXCEPT program PUBLIC SPIRV-Headers::SPIRV-Headers
  PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
cfgsmith_layer(corpus PUBLIC cfgsmith_emit cfgsmith_runner cfgsmith_generator
  PRIVATE SQLiteCpp SQLite3::SQLite3 PkgConfig::re2 PkgConfig::xxhash)
cfgsmith_layer(harness PUBLIC cfgsmith_corpus
  PRIVATE Vulkan::Vulkan SQLite3::SQLite3 pugixml::pugixml PkgConfig::re2 PkgConfig::dw ${spirv_tools}
  ${CMAKE_DL_LIBS})
file(READ harness/report/page.mustache page)
file(CONFIGURE OUTPUT generated/page.mustache.inc CONTENT "R\"page(@page@)page\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS harness/report/page.mustache)
target_include_directories(cfgsmith_harness PRIVATE ${PROJECT_BINARY_DIR}/generated)
# This takes long to compile and seldom changes.
set_source_files_properties(support/process.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(cfgsmith_spirv PUBLIC SPV_ENABLE_UTILITY_CODE)
target_compile_definitions(cfgsmith_harness PRIVATE CFGSMITH_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(cfgsmith ${cli_sources})
target_link_libraries(cfgsmith PRIVATE cfgsmith_harness CLI11::CLI11 absl::time)

add_executable(cfgsmith-runner runner/program/main.cpp runner/program/system.cpp)
target_link_libraries(cfgsmith-runner PRIVATE cfgsmith_runner Threads::Threads)
add_dependencies(cfgsmith cfgsmith-runner)

if(CFGSMITH_TESTS)
  enable_testing()
  add_executable(cfgsmith-mock-compiler bench/mock_compiler.cpp)
  target_link_libraries(cfgsmith-mock-compiler PRIVATE cfgsmith_spirv)
  # It is started for every test, so it loads only the libraries that it uses.
  target_link_options(cfgsmith-mock-compiler PRIVATE LINKER:--as-needed)
  add_subdirectory(tests)
  add_executable(cfgsmith-yield bench/yield.cpp)
  target_link_libraries(cfgsmith-yield PRIVATE cfgsmith_harness)
endif()
include(cmake/packaging.cmake)
