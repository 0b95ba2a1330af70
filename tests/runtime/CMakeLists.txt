ducat_suite(runtime ducat_runtime)
add_dependencies(runtime_tests ducat_demo)

# A sanitizer's runtime must be loaded first, so this is among the hosts' tests, which those builds leave out.
find_file(DUCAT_FAKETIME libfaketimeMT.so.1 PATH_SUFFIXES faketime PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
add_test(NAME faketime COMMAND runtime_tests --no-skip --test-suite=faketime)
set(faked LD_PRELOAD=${DUCAT_FAKETIME} FAKETIME_NO_CACHE=1 DONT_FAKE_MONOTONIC=1
          FAKETIME_TIMESTAMP_FILE=${CMAKE_CURRENT_BINARY_DIR}/faketime.txt)
set_tests_properties(faketime PROPERTIES LABELS hosts ENVIRONMENT "${faked}" FAIL_REGULAR_EXPRESSION "test cases: +0 ")
ducat_searches(runtime)
