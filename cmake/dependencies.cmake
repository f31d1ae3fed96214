# Shared by the build and by the installed package's configuration.
foreach(package absl fmt nlohmann_json PkgConfig pugixml SPIRV-Headers SPIRV-Tools SQLite3 TBB
                Threads Vulkan)
  find_package(${package} REQUIRED)
endforeach()
# SQLiteCpp's own file names this target in the way that CMake has deprecated.
set_target_properties(SQLite::SQLite3 PROPERTIES DEPRECATION "")
find_package(SQLiteCpp REQUIRED)
find_package(Boost 1.81 REQUIRED)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)

# Libraries from a prefix such as conda-forge's need the newer C++ runtime that comes with them.
find_library(CFGSMITH_PREFIX_RUNTIME stdc++ PATHS ${z3_LIBRARY_DIRS} ${SPIRV-Tools_DIR}/../.. NO_DEFAULT_PATH)
if(CFGSMITH_PREFIX_RUNTIME)
  set_property(TARGET PkgConfig::z3 APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${CFGSMITH_PREFIX_RUNTIME})
endif()
