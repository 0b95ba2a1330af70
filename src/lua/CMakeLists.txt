# The Lua module: lua/5.1/ducat.so for LuaJIT and lua/5.4/ducat.so. Each holds the whole library.
find_package(PkgConfig QUIET)
file(GLOB sources CONFIGURE_DEPENDS *.c)

function(ducat_lua_module target package version)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${target} QUIET ${package})
  endif()
  if(NOT ${target}_FOUND)
    message(STATUS "ducat: pkg-config does not find ${package}, so its module is not built")
    return()
  endif()
  add_library(${target} MODULE ${sources})
  ducat_target(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ducat PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${ducat_BINARY_DIR}/lua/${version})
  # Lua's own functions come from the host, which may have them built in.
  target_include_directories(${target} SYSTEM PRIVATE ${${target}_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ducat_static)
  ducat_export_only(${target} ${CMAKE_CURRENT_SOURCE_DIR}/module.map)
endfunction()

ducat_lua_module(ducat_luajit luajit 5.1)
ducat_lua_module(ducat_lua54 lua5.4 5.4)
