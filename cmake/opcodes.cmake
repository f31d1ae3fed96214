# Lists the name and number of every opcode in SPIRV-Headers, for spirv/opcodes.cpp.
get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(spirv_header spirv/unified1/spirv.hpp HINTS ${spirv_includes} NO_CMAKE_PATH NO_CACHE REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${spirv_header})
file(STRINGS ${spirv_header} opcodes REGEX "^ +Op[A-Z][A-Za-z0-9_]* = [0-9]+,$")
list(TRANSFORM opcodes REPLACE "^ +([^ ]+) = ([0-9]+)," "{\"\\1\", \\2},")
list(JOIN opcodes "\n" opcodes)
file(CONFIGURE OUTPUT generated/opcodes.inc CONTENT "@opcodes@\n" @ONLY)
target_include_directories(cfgsmith_spirv PRIVATE ${PROJECT_BINARY_DIR}/generated)
