ducat_suite(c_api ducat_c_api)
target_sources(c_api_tests PRIVATE ../bench/allocations.cpp)
# A later release could not tell a caller's padding from a field that it has set.
add_test(NAME c_api_padding COMMAND ${CMAKE_C_COMPILER} -std=c99 -Wpadded -Werror -fsyntax-only
                                    ${ducat_SOURCE_DIR}/include/ducat/ducat.h)
