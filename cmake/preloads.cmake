# The preloaded libraries go into the program as bytes, so that there is no file to install.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${LIBRARY} bytes HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
  file(WRITE ${OUTPUT} "${bytes}\n")
  return()
endif()

foreach(name fork_loop stack_writer)
  string(REPLACE _ - library cfgsmith-${name})
  add_library(${library} MODULE support/preloaded/${name}.cpp)
  target_compile_options(${library} PRIVATE -fno-exceptions -fno-sanitize=all)
  target_link_options(${library} PRIVATE -fno-sanitize=all -s LINKER:--as-needed)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  set(bytes ${PROJECT_BINARY_DIR}/generated/${name}.inc)
  add_custom_command(OUTPUT ${bytes} DEPENDS ${library}
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:${library}> -DOUTPUT=${bytes}
    -P ${CMAKE_CURRENT_LIST_FILE})
  target_sources(cfgsmith_support PRIVATE ${bytes})
endforeach()
target_include_directories(cfgsmith_support PRIVATE ${PROJECT_BINARY_DIR}/generated)
