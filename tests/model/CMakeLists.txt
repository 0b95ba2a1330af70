ducat_suite(model ducat_format)
file(GLOB helpers CONFIGURE_DEPENDS generate/*.cpp reference/*.cpp)
target_sources(model_tests PRIVATE ${helpers})
target_include_directories(model_tests PRIVATE .)
