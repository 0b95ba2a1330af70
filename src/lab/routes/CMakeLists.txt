file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_routes STATIC ${sources})
ducat_target(ducat_routes)
target_link_libraries(ducat_routes PUBLIC ducat_model)
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_routes)
# When optimising, GCC wrongly sees an unset optional inside Boost.Graph's edge iterator.
target_compile_options(ducat_routes PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
