find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
ducat_target(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           DUCAT_SOURCE_DIR="${ducat_SOURCE_DIR}" DUCAT_BUILD_DIR="${ducat_BINARY_DIR}")

# Makes NAME_tests from the calling folder's sources and this system's, with the libraries that it tests.
function(ducat_suite name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ducat_system}/*.cpp)
  add_executable(${name}_tests ${sources})
  ducat_target(${name}_tests)
  # Tests spend their time in the library, and compile several times faster unoptimised.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

# Runs a suite's long searches apart, so that ASan can leave them out: they take seconds here, and minutes there.
function(ducat_searches name)
  add_test(NAME ${name}_searches COMMAND ${name}_tests --no-skip --test-suite=searches)
  set_tests_properties(${name}_searches PROPERTIES LABELS searches FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

include(guide/samples.cmake)
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
