if(DUCAT_COMMAND)
  ducat_suite(report test_command ducat_format)
  ducat_searches(report)
endif()
