# Builds ducat for another system, with its dependencies: the compiled ones from Debian's sources, which are
# unpacked in SOURCES, and the rest from this machine's headers.
cmake_minimum_required(VERSION 3.21)
project(ducat_cross LANGUAGES C CXX)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(BUILD_SHARED_LIBS OFF)

# /usr/include itself would bring this machine's C library.
set(headers ${CMAKE_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(folder boost CLI doctest fmt nlohmann spdlog toml++)
  file(CREATE_LINK /usr/include/${folder} ${headers}/${folder} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers})

# Makes find_package(PACKAGE) succeed, with TARGET.
function(provide package target)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  file(WRITE ${CMAKE_BINARY_DIR}/packages/${package}Config.cmake "")
  file(WRITE ${CMAKE_BINARY_DIR}/packages/${package}ConfigVersion.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
  set(${package}_DIR ${CMAKE_BINARY_DIR}/packages CACHE PATH "")
endfunction()
set(CMAKE_FIND_PACKAGE_PREFER_CONFIG ON)
provide(Boost Boost::headers)
provide(SQLite3 SQLite::SQLite3)
foreach(package CLI11 doctest nlohmann_json spdlog tomlplusplus)
  provide(${package} ${package}::${package})
endforeach()
target_compile_definitions(spdlog::spdlog INTERFACE FMT_HEADER_ONLY)

add_library(sqlite STATIC ${SOURCES}/sqlite3/sqlite3.c)
file(CREATE_LINK ${SOURCES}/sqlite3/sqlite3.h ${headers}/sqlite3.h SYMBOLIC)
target_link_libraries(SQLite::SQLite3 INTERFACE sqlite)

add_library(libcsv STATIC ${SOURCES}/libcsv/libcsv.c)
target_include_directories(libcsv SYSTEM PUBLIC ${SOURCES}/libcsv)
set(DUCAT_CSV_LIBRARY libcsv)

# Abseil carries cctz, in a namespace of its own.
file(GLOB zone_sources ${SOURCES}/abseil/absl/time/internal/cctz/src/*.cc)
list(FILTER zone_sources EXCLUDE REGEX "_(test|benchmark)\\.cc$")
add_library(abseil_cctz STATIC ${zone_sources})
target_include_directories(abseil_cctz SYSTEM PUBLIC ${SOURCES}/abseil)
file(CONFIGURE OUTPUT ${headers}/cctz/time_zone.h CONTENT [[
#include <absl/time/internal/cctz/include/cctz/time_zone.h>
namespace cctz = absl::time_internal::cctz;
]])
set(DUCAT_CCTZ_LIBRARY abseil_cctz)

foreach(part CXX PYTHON OCTAVE MATLAB GUILE SWIG)
  set(NLOPT_${part} OFF)
endforeach()
add_subdirectory(${SOURCES}/nlopt nlopt EXCLUDE_FROM_ALL)
set(DUCAT_NLOPT_INCLUDE ${SOURCES}/nlopt/src/api)
add_library(cross::nlopt ALIAS nlopt)
set(DUCAT_NLOPT_LIBRARY cross::nlopt)

set(BUILD_TESTING OFF)
add_subdirectory(${SOURCES}/libyaml libyaml EXCLUDE_FROM_ALL)
set(DUCAT_YAML_INCLUDE ${SOURCES}/libyaml/include)
set(DUCAT_YAML_LIBRARY yaml)

file(GLOB lua_sources ${SOURCES}/lua5.4/src/*.c)
list(FILTER lua_sources EXCLUDE REGEX "/luac?\\.c$")
add_library(lua54 SHARED ${lua_sources})
target_compile_definitions(lua54 PRIVATE $<IF:$<BOOL:${WIN32}>,LUA_BUILD_AS_DLL,LUA_USE_LINUX>)
target_link_libraries(lua54 PRIVATE m)
add_executable(lua ${SOURCES}/lua5.4/src/lua.c)
set_target_properties(lua PROPERTIES RUNTIME_OUTPUT_DIRECTORY lua)
set_target_properties(lua54 PROPERTIES RUNTIME_OUTPUT_DIRECTORY lua)
target_link_libraries(lua PRIVATE lua54)
set(LUA_INCLUDE_DIR ${SOURCES}/lua5.4/src)
set(LUA_LIBRARY lua54)
file(WRITE ${CMAKE_BINARY_DIR}/packages/lua5.4.pc "Name: Lua\nDescription: Lua\nVersion: 5.4\nCflags: -I${LUA_INCLUDE_DIR}\n")
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_BINARY_DIR}/packages)

set(DUCAT_CHART_JS /usr/share/javascript/chart.js/chart.min.js)
set(DUCAT_CHART_JS_LICENSE /usr/share/doc/libjs-chart.js/copyright)
foreach(option COMMAND LUA TESTS WERROR)
  set(DUCAT_${option} ON)
endforeach()
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 64)
add_subdirectory(../../.. ducat EXCLUDE_FROM_ALL)
# Only an optimiser would fuse or reorder the arithmetic. The rest compiles much faster without one.
target_compile_options(ducat_model PRIVATE -O2)

add_executable(c_shop ${ducat_SOURCE_DIR}/integration/shops/c/shop.c)
add_executable(cpp_shop ${ducat_SOURCE_DIR}/integration/shops/cpp/shop.cpp)
target_link_libraries(c_shop PRIVATE ducat::shared)
target_link_libraries(cpp_shop PRIVATE ducat::ducat)
set_target_properties(c_shop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ducat/src)

add_custom_target(tested DEPENDS ducat_command ducat_lua54 lua c_shop cpp_shop state_digest
                  model_tests store_tests runtime_tests)
