if(DUCAT_COMMAND)
  ducat_suite(audit test_command ducat_audit ducat_format)
  # Apart, so that ASan can leave them out: they take seconds here, and minutes there.
  add_test(NAME audit_searches COMMAND audit_tests --no-skip --test-suite=searches)
  set_tests_properties(audit_searches PROPERTIES LABELS searches)
endif()
