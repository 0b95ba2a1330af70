if(DUCAT_COMMAND)
  ducat_suite(import test_command)
endif()
