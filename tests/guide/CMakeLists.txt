# The samples in the docs, compiled as a host would compile them, and run.
find_package(Boost REQUIRED)
ducat_doc_samples(embedding.md cpp embedding.inc)
ducat_doc_samples(../README.md cpp readme.inc)
ducat_suite(guide ducat::ducat Boost::headers)
target_include_directories(guide_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_target_properties(guide_tests PROPERTIES CXX_STANDARD 17)

ducat_doc_samples(c-api.md c guide.c)
add_executable(guide_c ${CMAKE_CURRENT_BINARY_DIR}/guide.c)
ducat_target(guide_c)
target_link_libraries(guide_c PRIVATE ducat::static)
add_test(NAME guide_c COMMAND ${in_starter_folder} $<TARGET_FILE:guide_c>)

add_test(NAME guide_links COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/links_test.py)
