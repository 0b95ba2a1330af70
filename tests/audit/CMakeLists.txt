if(DUCAT_COMMAND)
  ducat_suite(audit test_command ducat_audit ducat_format)
  ducat_searches(audit)
endif()
