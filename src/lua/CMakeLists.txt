# The Lua module: lua/5.1/ducat.so for LuaJIT and lua/5.4/ducat.so. Each holds the whole library.
file(GLOB sources CONFIGURE_DEPENDS *.c)

function(ducat_lua_module target package version)
  ducat_find_lua(${target} ${package})
  if(NOT ${target}_FOUND)
    message(STATUS "ducat: ${package} was not found, so its module is not built")
    return()
  endif()
  add_library(${target} MODULE ${sources})
  ducat_target(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ducat PREFIX ""
                        LIBRARY_OUTPUT_DIRECTORY ${ducat_BINARY_DIR}/lua/${version})
  ducat_exports(${target})
  target_include_directories(${target} SYSTEM PRIVATE ${${target}_INCLUDE_DIRS})
  target_link_libraries(${target} PRIVATE ducat_static ${${target}_LINKED})
  ducat_export_only(${target} ${CMAKE_CURRENT_SOURCE_DIR}/module.map)
endfunction()

ducat_lua_module(ducat_luajit luajit 5.1)
ducat_lua_module(ducat_lua54 lua5.4 5.4)
