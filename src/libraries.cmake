# libducat, static and shared, from the objects that the layers have already compiled.

# Links a shared object that exports only what a version script names.
function(ducat_export_only target script)
  # Hidden visibility is not enough: Boost and the standard library mark their symbols as exported.
  # Without nodelete, a dlclose could unmap code that one of ducat's threads is still running.
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:-z,nodelete LINKER:--as-needed)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

list(FILTER ducat_dependencies EXCLUDE REGEX "^ducat_")
foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(ducat_${kind} ${type} ${ducat_objects})
  add_library(ducat::${kind} ALIAS ducat_${kind})
  ducat_target(ducat_${kind})
  set_target_properties(ducat_${kind} PROPERTIES OUTPUT_NAME ducat EXPORT_NAME ${kind} LINKER_LANGUAGE CXX)
  target_include_directories(ducat_${kind} INTERFACE $<BUILD_INTERFACE:${ducat_SOURCE_DIR}/include>)
  target_link_libraries(ducat_${kind} PRIVATE "$<BUILD_INTERFACE:${ducat_dependencies}>")
  if(NOT DUCAT_INSTALL)
    set_target_properties(ducat_${kind} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
set_target_properties(ducat_shared PROPERTIES VERSION ${ducat_VERSION} SOVERSION ${ducat_VERSION_MAJOR})
ducat_export_only(ducat_shared ${CMAKE_CURRENT_SOURCE_DIR}/package/libducat.map)

# What a C++ host links. The two above ask for no C++ standard, so they suit hosts that use only the C API.
add_library(ducat INTERFACE)
add_library(ducat::ducat ALIAS ducat)
target_compile_features(ducat INTERFACE cxx_std_17)
target_link_libraries(ducat INTERFACE $<BUILD_INTERFACE:ducat_$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,shared,static>>
                      $<INSTALL_INTERFACE:ducat::shared>)
