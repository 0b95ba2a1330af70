find_package(CLI11 REQUIRED)

# What commands share.
file(GLOB shared CONFIGURE_DEPENDS base/*.cpp output/*.cpp inputs/*.cpp views/*.cpp changes/*.cpp)
add_library(ducat_cli STATIC ${shared})
ducat_target(ducat_cli)
target_link_libraries(ducat_cli PUBLIC ducat_runtime)

# commands/NAME.cpp defines NAME_command(), which is `ducat NAME` with dashes for underscores.
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
set(declarations "")
set(command_rows "")
foreach(source ${commands})
  cmake_path(GET source STEM stem)
  string(REPLACE "_" "-" name ${stem})
  string(APPEND declarations "CommandSpec ${stem}_command();\n")
  string(APPEND command_rows "      {\"${name}\", ${stem}_command()},\n")
endforeach()

file(GLOB economies CONFIGURE_DEPENDS ${ducat_SOURCE_DIR}/integration/economies/*.toml)
set(starter_rows "")
foreach(economy ${economies})
  cmake_path(GET economy STEM stem)
  ducat_literal(toml ${economy})
  string(APPEND starter_rows "      {\"${stem}\", ${toml}},\n")
endforeach()
configure_file(base/built_in.cpp.in built_in.cpp @ONLY)

add_executable(ducat_command main.cpp ${commands} ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)
ducat_target(ducat_command)
set_target_properties(ducat_command PROPERTIES OUTPUT_NAME ducat RUNTIME_OUTPUT_DIRECTORY ${ducat_BINARY_DIR})
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS DUCAT_RELEASE="${ducat_VERSION}")
target_link_libraries(ducat_command PRIVATE ducat_cli CLI11::CLI11)

# The design tools' folders may be added after this one.
function(ducat_link_design_tools)
  get_property(tools GLOBAL PROPERTY DUCAT_LAB_LIBRARIES)
  target_link_libraries(ducat_command PRIVATE ${tools})
endfunction()
cmake_language(DEFER DIRECTORY ${ducat_SOURCE_DIR} CALL ducat_link_design_tools)
