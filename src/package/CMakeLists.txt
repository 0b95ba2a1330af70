# What `cmake --install` and CPack deliver. Everything finds the rest by relative paths, so a prefix can move.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(DIRECTORY ${ducat_SOURCE_DIR}/include/ducat TYPE INCLUDE)
install(TARGETS ducat ducat_shared EXPORT ducat-shared INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ducat_static EXPORT ducat-static INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/ducat)
install(EXPORT ducat-shared NAMESPACE ducat:: DESTINATION ${cmake_files})
install(EXPORT ducat-static NAMESPACE ducat:: DESTINATION ${cmake_files})
write_basic_package_version_file(ducat-config-version.cmake COMPATIBILITY SameMajorVersion)
if(DUCAT_CLUSTER)
  set(cluster_library nats)
  set(cluster_flag " -lnats")
endif()
configure_file(ducat-config.cmake.in ducat-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducat-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ducat-config-version.cmake
        DESTINATION ${cmake_files})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE prefix_from_pc)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE includes_from_prefix)
configure_file(ducat.pc.in ducat.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ducat.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Builds all that is installed, and no tests.
add_custom_target(ducat_installable)
foreach(target ducat_static ducat_shared ducat_command ducat_luajit ducat_lua54)
  if(TARGET ${target})
    add_dependencies(ducat_installable ${target})
  endif()
endforeach()

if(TARGET ducat_command)
  install(TARGETS ducat_command)
endif()
if(TARGET ducat_lua54)
  install(TARGETS ducat_lua54 DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/5.4)
endif()
if(TARGET ducat_luajit)
  install(TARGETS ducat_luajit DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/5.1)
  # With the module inside it, copying the mod's folder is the whole installation.
  set(mod ${CMAKE_INSTALL_LIBDIR}/ducat/luanti/ducat_shop)
  install(DIRECTORY ${ducat_SOURCE_DIR}/integration/luanti/ducat_shop/ DESTINATION ${mod} COMPONENT luanti)
  install(TARGETS ducat_luajit DESTINATION ${mod} COMPONENT luanti)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The ducat project" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "A library for C++, C and Lua, its headers, the ducat command and a Luanti mod.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsqlite3-dev, libspdlog-dev, libtomlplusplus-dev, libcsv-dev, libcctz-dev")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
  configure_file(debian.cmake.in debian.cmake @ONLY)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_BINARY_DIR}/debian.cmake)
  include(CPack)
endif()
