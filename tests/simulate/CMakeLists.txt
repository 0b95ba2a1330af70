if(DUCAT_COMMAND)
  ducat_suite(simulate test_command ducat_simulate)
  ducat_searches(simulate)
endif()
