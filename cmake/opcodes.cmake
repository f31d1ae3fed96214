# Lists the names and numbers in SPIRV-Headers: opcodes for spirv/opcodes.cpp, and the operands that
# spirv/enumerants.cpp names.
get_target_property(spirv_includes SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_file(spirv_header spirv/unified1/spirv.hpp HINTS ${spirv_includes} NO_CMAKE_PATH NO_CACHE REQUIRED)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${spirv_header})
file(STRINGS ${spirv_header} opcodes REGEX "^ +Op[A-Z][A-Za-z0-9_]* = [0-9]+,$")
list(TRANSFORM opcodes REPLACE "^ +([^ ]+) = ([0-9]+)," "{\"\\1\", \\2},")
list(JOIN opcodes "\n" opcodes)
file(CONFIGURE OUTPUT generated/opcodes.inc CONTENT "@opcodes@\n" @ONLY)

# Of a mask, this takes the numbers of the bits, whose names end in Shift. The rest are hexadecimal.
set(kinds AddressingModel BuiltIn Capability Decoration Dim ExecutionMode ExecutionModel
  FunctionControl GroupOperation ImageFormat ImageOperands LoopControl MemoryAccess MemoryModel
  SelectionControl SourceLanguage StorageClass GLSLstd450 NonSemanticShaderDebugInfo100)
list(JOIN kinds | kinds)
set(enumerant "^ +(${kinds})([A-Z0-9][A-Za-z0-9_]*) = ([0-9]+),.*")
cmake_path(GET spirv_header PARENT_PATH spirv_folder)
set(enumerants "")
foreach(header spirv.hpp GLSL.std.450.h NonSemanticShaderDebugInfo100.h)
  file(READ ${spirv_folder}/${header} text)
  # The debug header has the values of operands too, which are not instructions.
  if(header MATCHES Debug)
    string(REGEX MATCH "enum NonSemanticShaderDebugInfo100Instructions [^}]*" text "${text}")
  endif()
  string(REGEX MATCHALL " +[A-Za-z0-9_]+ = [0-9]+," lines "${text}")
  list(FILTER lines INCLUDE REGEX "${enumerant}")
  list(FILTER lines EXCLUDE REGEX "MaskNone")
  list(TRANSFORM lines REPLACE "(Control|Operands|Access)([A-Za-z0-9_]+)Shift =" "\\1\\2 =")
  list(TRANSFORM lines REPLACE "${enumerant}" "{{\"\\1\", \\3}, \"\\2\"},")
  list(APPEND enumerants ${lines})
endforeach()
list(JOIN enumerants "\n" enumerants)
file(CONFIGURE OUTPUT generated/enumerants.inc CONTENT "@enumerants@\n" @ONLY)
target_include_directories(cfgsmith_spirv PRIVATE ${PROJECT_BINARY_DIR}/generated)
