# Compiles schema/*.sql into the library, in the order of their numbers.
file(GLOB ducat_migrations CONFIGURE_DEPENDS ${ducat_SOURCE_DIR}/schema/*.sql)
set(ducat_migration_literals "")
foreach(migration ${ducat_migrations})
  ducat_literal(sql ${migration})
  string(APPEND ducat_migration_literals "${sql},\n")
endforeach()
file(CONFIGURE OUTPUT ${ducat_BINARY_DIR}/generated/store/migrations.inc
     CONTENT "@ducat_migration_literals@" @ONLY)
target_include_directories(ducat_store PRIVATE ${ducat_BINARY_DIR}/generated)
