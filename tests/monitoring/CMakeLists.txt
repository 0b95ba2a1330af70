if(NOT DUCAT_COMMAND)
  return()
endif()

ducat_suite(monitoring test_command ducat_runtime)

add_executable(monitored_game game/main.cpp)
ducat_target(monitored_game)
target_include_directories(monitored_game PRIVATE ..)
target_link_libraries(monitored_game PRIVATE ducat_runtime)
add_test(NAME prometheus COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/prometheus_test.py
                                 $<TARGET_FILE:monitored_game> $<TARGET_FILE:ducat_command>)
set_tests_properties(prometheus PROPERTIES LABELS hosts)
