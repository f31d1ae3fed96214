# Shared by the build and by the installed package's configuration.
foreach(package absl fmt nlohmann_json PkgConfig pugixml SPIRV-Headers SPIRV-Tools SQLite3 SQLiteCpp
                TBB Vulkan)
  find_package(${package} REQUIRED)
endforeach()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)
