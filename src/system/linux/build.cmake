set(ducat_system_libraries "")

function(ducat_system_flags target)
endfunction()

# The headers mark what is exported.
function(ducat_exports target)
endfunction()

# Links a shared object that exports only what a version script names.
function(ducat_export_only target script)
  # Hidden visibility is not enough: Boost and the standard library mark their symbols as exported.
  # Without nodelete, a dlclose could unmap code that one of ducat's threads is still running.
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:-z,nodelete LINKER:--as-needed)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

# Lua's own functions come from the host, which may have them built in. Sets PREFIX_FOUND and PREFIX_INCLUDE_DIRS.
macro(ducat_find_lua prefix package)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${prefix} QUIET ${package})
  endif()
endmacro()
