if(DUCAT_COMMAND AND DUCAT_LUA AND DUCAT_INSTALL)
  add_test(NAME packaging COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/packaging_test.py ${ducat_BINARY_DIR}
           Installed FromSource)
  set_tests_properties(packaging PROPERTIES LABELS packaging PROCESSORS 2)
endif()
