if(DUCAT_COMMAND)
  ducat_suite(tune test_command ducat_tune)
endif()
