# Other programs load the library here, so a build with sanitizers leaves out the label `hosts`.
set(shops ${ducat_SOURCE_DIR}/integration/shops)
set(check_shop python3 ${CMAKE_CURRENT_SOURCE_DIR}/check_shop.py)

function(ducat_host_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS hosts ENVIRONMENT "LC_ALL=C.UTF-8;${environment}")
endfunction()

ducat_host_test(csharp_compiles "" mcs -warnaserror -warn:4 -out:shop.exe -recurse:${shops}/csharp/*.cs)
ducat_host_test(csharp_shop LD_LIBRARY_PATH=$<TARGET_FILE_DIR:ducat_shared> ${check_shop} mono shop.exe)
set_tests_properties(csharp_compiles PROPERTIES FIXTURES_SETUP csharp)
set_tests_properties(csharp_shop PROPERTIES FIXTURES_REQUIRED csharp)

if(NOT DUCAT_LUA)
  return()
endif()

ducat_doc_samples(lua.md lua guide.lua)
set(interpreters luajit lua5.4)
set(versions 5.1 5.4)
foreach(lua version IN ZIP_LISTS interpreters versions)
  set(module LUA_CPATH=${ducat_BINARY_DIR}/lua/${version}/?.so)
  ducat_host_test(${lua}_module ${module} ${lua} ${CMAKE_CURRENT_SOURCE_DIR}/module_test.lua
                  ${CMAKE_CURRENT_SOURCE_DIR}/economy.toml)
  ducat_host_test(${lua}_shop ${module} ${check_shop} ${lua} ${shops}/lua/shop.lua)
  ducat_host_test(${lua}_guide ${module} ${in_starter_folder} ${lua} ${CMAKE_CURRENT_BINARY_DIR}/guide.lua)
endforeach()

if(DUCAT_COMMAND AND DUCAT_INSTALL)
  # Not Debian's wrapper in /usr/games: it brings the system's configuration, which listens on every interface.
  set(DUCAT_LUANTI_SERVER /usr/lib/minetest/minetestserver CACHE FILEPATH "The Luanti server for the tests")
  ducat_host_test(luanti "" python3 ${CMAKE_CURRENT_SOURCE_DIR}/luanti_test.py ${ducat_BINARY_DIR}
                  ${DUCAT_LUANTI_SERVER})
endif()
