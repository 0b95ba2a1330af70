ducat_suite(fault test_owner ducat_c_api)
if(DUCAT_SANITIZE MATCHES address)
  target_compile_definitions(fault_tests PRIVATE DUCAT_UNDER_ASAN)
endif()
