if(DUCAT_COMMAND)
  ducat_suite(simulate test_command ducat_simulate)
endif()
ducat_searches(simulate)
