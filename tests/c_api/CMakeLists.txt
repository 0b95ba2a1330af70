ducat_suite(c_api ducat_c_api)
