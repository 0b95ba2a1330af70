set(ducat_system_libraries ws2_32 mswsock advapi32 shell32)

function(ducat_system_flags target)
  target_compile_definitions(${target} PRIVATE _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX NOGDI
                             _CRT_SECURE_NO_WARNINGS)
endfunction()

# For the code that goes into the libraries. Hosts need no dllimport, since ducat exports no data.
function(ducat_exports target)
  target_compile_definitions(${target} PRIVATE "DUCAT_EXPORT=__declspec(dllexport)")
endfunction()

# A DLL exports only what is marked.
function(ducat_export_only target script)
endfunction()

# A module must name the DLL that has Lua's functions. Sets PREFIX_FOUND, PREFIX_INCLUDE_DIRS and PREFIX_LINKED.
macro(ducat_find_lua prefix package)
  if("${package}" STREQUAL lua5.4)
    find_package(Lua 5.4 EXACT QUIET)
    set(${prefix}_FOUND ${LUA_FOUND})
    set(${prefix}_INCLUDE_DIRS ${LUA_INCLUDE_DIR})
    set(${prefix}_LINKED ${LUA_LIBRARIES})
  endif()
endmacro()

if(DUCAT_CLUSTER)
  message(FATAL_ERROR "ducat's cluster runs only on Linux: turn DUCAT_CLUSTER off")
endif()
