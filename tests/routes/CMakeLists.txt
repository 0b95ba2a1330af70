if(DUCAT_COMMAND)
  ducat_suite(routes test_command ducat_routes ducat_format)
endif()
