find_package(Catch2 REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(cfgsmith-tests main.cpp helpers.cpp ${test_sources})
target_link_libraries(cfgsmith-tests PRIVATE cfgsmith_harness Catch2::Catch2 pugixml::pugixml
  PkgConfig::re2)
target_compile_definitions(cfgsmith-tests PRIVATE
  CFGSMITH_SOURCE="${PROJECT_SOURCE_DIR}" CFGSMITH_PROGRAM="$<TARGET_FILE:cfgsmith>")
add_dependencies(cfgsmith-tests cfgsmith cfgsmith-mock-compiler)
# The time goes into the libraries, so optimising the tests would only slow the build.
target_compile_options(cfgsmith-tests PRIVATE -O0)
# Catch2 uses __COUNTER__.
target_compile_options(cfgsmith-tests PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# In groups, so that they can run side by side. The tests that need one of these variables are a
# group, which shows as skipped without it.
set(needs CFGSMITH_REFERENCE CFGSMITH_NEW_LAVAPIPE CFGSMITH_NEW_SPIRV_VAL CFGSMITH_NEW_SPIRV_LIBRARY
  CFGSMITH_CHROMIUM CFGSMITH_AMBER CFGSMITH_NAGA CFGSMITH_ALLOY_ASK CFGSMITH_LONG_TESTS)
list(JOIN needs " " spaced)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS CFGSMITH_NEEDS="${spaced}")
function(cfgsmith_test_group name filter)
  add_test(NAME ${name} COMMAND cfgsmith-tests ${filter})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
if(NOT CFGSMITH_TEST_FILTER)
  cfgsmith_test_group(proof [proof])
endif()
list(JOIN needs "]~[" needy)
foreach(folder nights health failures packs jobs cli generator harness solver alloy emit corpus spirv model)
  cfgsmith_test_group(${folder} [${folder}]~[${needy}]${CFGSMITH_TEST_FILTER})
endforeach()
foreach(variable IN LISTS needs)
  cfgsmith_test_group(${variable} [${variable}]~[proof]${CFGSMITH_TEST_FILTER})
endforeach()

# Compiled here so that they are checked like the rest; scripts/test-package links the example.
add_library(cfgsmith-extras OBJECT fuzz/readers.cpp package/example.cpp)
target_link_libraries(cfgsmith-extras PRIVATE cfgsmith_corpus)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(cfgsmith-fuzz-readers fuzz/readers.cpp)
  target_link_libraries(cfgsmith-fuzz-readers PRIVATE cfgsmith_corpus -fsanitize=fuzzer)
endif()

# A Vulkan driver that poses as a GPU, and misbehaves to order.
add_library(cfgsmith-fake-gpu MODULE runner/fake_gpu.cpp)
target_link_libraries(cfgsmith-fake-gpu PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
add_dependencies(cfgsmith-tests cfgsmith-fake-gpu)
target_compile_definitions(cfgsmith-tests PRIVATE CFGSMITH_FAKE_GPU="$<TARGET_FILE:cfgsmith-fake-gpu>")
add_executable(cfgsmith-delay runner/delay.cpp)
add_test(NAME runner COMMAND cfgsmith-tests [runner]${CFGSMITH_TEST_FILTER})

# Two builds of one tool that crashes. A sanitizer would report the crash in its own way.
foreach(crasher cfgsmith-crasher cfgsmith-crasher-padded)
  add_executable(${crasher} harness/crasher.cpp)
  target_compile_options(${crasher} PRIVATE -O0 -g -fPIE -fno-sanitize=all)
  # libdw finds source lines through this section, which Clang leaves out by default.
  target_compile_options(${crasher} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-gdwarf-aranges>)
  target_link_options(${crasher} PRIVATE -pie -fno-sanitize=all)
  add_dependencies(cfgsmith-tests ${crasher})
endforeach()
target_compile_definitions(cfgsmith-crasher-padded PRIVATE PADDING)
set_source_files_properties(harness/stack_test.cpp PROPERTIES
  COMPILE_DEFINITIONS CFGSMITH_CRASHER="$<TARGET_FILE:cfgsmith-crasher>")
