# libducat, static and shared, from the objects that the layers have already compiled.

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
if(MSVC)
  # ducat.lib is the DLL's import library.
  set_target_properties(ducat_static PROPERTIES OUTPUT_NAME ducat_static)
endif()
set_target_properties(ducat_shared PROPERTIES VERSION ${ducat_VERSION} SOVERSION ${ducat_VERSION_MAJOR})
ducat_export_only(ducat_shared ${CMAKE_CURRENT_SOURCE_DIR}/package/libducat.map)

# What a C++ host links. The two above ask for no C++ standard, so they suit hosts that use only the C API.
add_library(ducat INTERFACE)
add_library(ducat::ducat ALIAS ducat)
target_compile_features(ducat INTERFACE cxx_std_17)
target_link_libraries(ducat INTERFACE $<BUILD_INTERFACE:ducat_$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,shared,static>>
                      $<INSTALL_INTERFACE:ducat::shared>)
