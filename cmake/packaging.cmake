install(TARGETS cfgsmith cfgsmith-runner)
install(EXPORT cfgsmithTargets NAMESPACE cfgsmith:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cfgsmith)
install(FILES cmake/cfgsmithConfig.cmake cmake/dependencies.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/cfgsmith)
install(FILES README.md LICENSE CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The cfgsmith maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libvulkan1)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "mesa-vulkan-drivers, graphviz, spirv-tools, spirv-cross, glslang-tools")
include(CPack)
