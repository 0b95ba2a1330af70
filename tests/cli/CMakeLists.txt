if(NOT DUCAT_COMMAND)
  return()
endif()

# Any suite may link this to run the command.
add_library(test_command STATIC process/process.cpp)
ducat_target(test_command)
target_link_libraries(test_command PUBLIC test_support)
target_compile_definitions(test_command PRIVATE DUCAT_COMMAND_FILE="$<TARGET_FILE:ducat_command>")
add_dependencies(test_command ducat_command)

ducat_suite(cli test_command test_owner ducat_runtime)
