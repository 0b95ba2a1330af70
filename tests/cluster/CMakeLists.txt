if(NOT DUCAT_CLUSTER OR NOT DUCAT_COMMAND)
  return()
endif()

add_executable(cluster_trader trader/main.cpp)
ducat_target(cluster_trader)
target_link_libraries(cluster_trader PRIVATE ducat_runtime)

# The benchmark starts servers too.
add_library(test_nats STATIC servers/servers.cpp)
ducat_target(test_nats)
target_include_directories(test_nats PUBLIC ..)
target_link_libraries(test_nats PUBLIC ducat_runtime)
find_program(DUCAT_NATS_SERVER nats-server PATHS /usr/sbin)
target_compile_definitions(test_nats PUBLIC DUCAT_NATS_SERVER="${DUCAT_NATS_SERVER}")

ducat_doc_samples(cluster.md cpp cluster.inc)
ducat_doc_samples(embedding.md cpp embedding.inc)
ducat_suite(cluster test_nats test_command ducat_c_api)
target_include_directories(cluster_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(cluster_tests PRIVATE DUCAT_TRADER_FILE="$<TARGET_FILE:cluster_trader>")
add_dependencies(cluster_tests cluster_trader)
if(TARGET ducat_luajit)
  target_compile_definitions(cluster_tests PRIVATE DUCAT_LUA_MODULE="$<TARGET_FILE:ducat_luajit>")
  add_dependencies(cluster_tests ducat_luajit)
endif()
# libnats starts once in a process, so this test needs one of its own.
add_test(NAME cluster_host COMMAND cluster_tests --no-skip --test-suite=host)
set_tests_properties(cluster_host PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
# The fault test is skipped unless it is asked for.
add_test(NAME cluster_faults COMMAND cluster_tests --no-skip --test-suite=faults)
set_tests_properties(cluster_faults PROPERTIES LABELS cluster TIMEOUT 600)
