# The fork server's library goes into the program as bytes, so that there is no file to install.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${LIBRARY} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  file(WRITE ${OUTPUT} "${bytes}\n")
  return()
endif()

add_library(cfgsmith-fork-loop MODULE support/preloaded/fork_loop.cpp)
target_compile_options(cfgsmith-fork-loop PRIVATE -fno-exceptions -fno-sanitize=all)
target_link_options(cfgsmith-fork-loop PRIVATE -fno-sanitize=all -s LINKER:--as-needed)
target_link_libraries(cfgsmith-fork-loop PRIVATE ${CMAKE_DL_LIBS})
set(fork_loop ${PROJECT_BINARY_DIR}/generated/fork_loop.inc)
add_custom_command(OUTPUT ${fork_loop} DEPENDS cfgsmith-fork-loop
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:cfgsmith-fork-loop> -DOUTPUT=${fork_loop}
  -P ${CMAKE_CURRENT_LIST_FILE})
target_sources(cfgsmith_support PRIVATE ${fork_loop})
target_include_directories(cfgsmith_support PRIVATE ${PROJECT_BINARY_DIR}/generated)
