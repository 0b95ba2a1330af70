ducat_suite(runtime ducat_runtime)
add_dependencies(runtime_tests ducat_demo)
