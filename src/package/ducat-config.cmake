# Defines ducat::ducat and ducat::shared, which need no other package, and with COMPONENTS static, ducat::static.
include(${CMAKE_CURRENT_LIST_DIR}/ducat-shared.cmake)

foreach(ducat_component ${ducat_FIND_COMPONENTS})
  if(ducat_FIND_REQUIRED_${ducat_component} AND NOT ducat_component MATCHES "^(shared|static)$")
    set(ducat_FOUND FALSE)
    set(ducat_NOT_FOUND_MESSAGE "ducat's components are shared and static, not ${ducat_component}")
    return()
  endif()
endforeach()

if("static" IN_LIST ducat_FIND_COMPONENTS AND NOT TARGET ducat::static)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
  find_dependency(SQLite3)
  find_dependency(spdlog)
  find_dependency(tomlplusplus)
  find_library(DUCAT_CSV_LIBRARY csv REQUIRED)
  include(${CMAKE_CURRENT_LIST_DIR}/ducat-static.cmake)
  foreach(ducat_library Threads::Threads SQLite::SQLite3 spdlog::spdlog tomlplusplus::tomlplusplus
          ${DUCAT_CSV_LIBRARY})
    set_property(TARGET ducat::static APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${ducat_library}>)
  endforeach()
endif()
