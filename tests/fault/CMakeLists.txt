ducat_suite(fault test_owner ducat)
