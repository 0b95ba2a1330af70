if(NOT DUCAT_COMMAND)
  return()
endif()

# Databases that the first release wrote, and its answers about them: see remake.sh. The suite uses only the
# public API and the command, so that it holds through any change inside.
file(ARCHIVE_EXTRACT INPUT ${CMAKE_CURRENT_SOURCE_DIR}/databases.tar.xz DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/databases)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS databases.tar.xz)

find_package(nlohmann_json REQUIRED)
ducat_suite(release test_command ducat nlohmann_json::nlohmann_json)
target_sources(release_tests PRIVATE play/script.cpp)
