if(DUCAT_COMMAND)
  ducat_suite(assign test_command ducat_assign ducat_format)
endif()
