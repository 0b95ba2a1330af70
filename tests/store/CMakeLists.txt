# Any suite may link this to write a database step by step, and to query it with plain SQL.
add_library(test_owner STATIC owner/owner.cpp owner/histories.cpp owner/sql.cpp)
ducat_target(test_owner)
target_compile_options(test_owner PRIVATE -O0)
target_link_libraries(test_owner PUBLIC test_support ducat_store)

ducat_suite(store test_owner)
