if(DUCAT_COMMAND)
  ducat_suite(odds test_command ducat_odds ducat_format)
endif()
