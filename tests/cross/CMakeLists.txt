# For cross_test.py, which `./dev cross-test` runs.
add_executable(state_digest state_digest.cpp)
ducat_target(state_digest)
target_link_libraries(state_digest PRIVATE ducat_store)
