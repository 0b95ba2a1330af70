file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_assign STATIC ${sources})
ducat_target(ducat_assign)
target_link_libraries(ducat_assign PUBLIC ducat_format)
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_assign)
# When optimising, GCC wrongly sees an unset optional inside Boost.Graph's edge iterator.
target_compile_options(ducat_assign PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
