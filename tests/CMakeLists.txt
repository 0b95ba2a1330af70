find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
ducat_target(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           DUCAT_SOURCE_DIR="${ducat_SOURCE_DIR}" DUCAT_BUILD_DIR="${ducat_BINARY_DIR}")

# A suite is a folder's sources, with the libraries that it tests.
function(ducat_suite suite)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${suite}_tests ${sources})
  ducat_target(${suite}_tests)
  # Tests spend their time in the library, and compile several times faster unoptimised.
  target_compile_options(${suite}_tests PRIVATE -O0)
  target_link_libraries(${suite}_tests PRIVATE test_support ${ARGN})
  add_test(NAME ${suite} COMMAND ${suite}_tests)
endfunction()

ducat_suite(model ducat_format)

ducat_suite(format ducat_format)

ducat_suite(store ducat_store)

ducat_suite(runtime ducat_runtime)
