ducat_suite(fuzz ducat_format)

# The same checks under libFuzzer; docs/architecture.md has the commands.
if(DUCAT_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(ducat_fuzz broken_promise.cpp)
  ducat_target(ducat_fuzz)
  target_link_libraries(ducat_fuzz PRIVATE ducat_format)
  target_include_directories(ducat_fuzz PRIVATE ..)
  target_link_options(ducat_fuzz PRIVATE -fsanitize=fuzzer)
endif()
