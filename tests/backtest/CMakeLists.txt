if(DUCAT_COMMAND)
  ducat_suite(backtest test_command ducat_format)
endif()
