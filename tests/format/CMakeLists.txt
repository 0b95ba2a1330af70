ducat_suite(format ducat_format)
