ducat_suite(fault test_owner ducat_c_api)
