cmake_minimum_required(VERSION 3.21)
project(ducat VERSION 0.2.0 DESCRIPTION "Live NPC shop prices for game servers" LANGUAGES C CXX)

option(DUCAT_COMMAND "Build the ducat command and its design tools" ${PROJECT_IS_TOP_LEVEL})
option(DUCAT_LUA "Build the Lua module for LuaJIT and Lua 5.4, where their headers are found" ${PROJECT_IS_TOP_LEVEL})
option(DUCAT_CLUSTER "Let several processes share an economy through NATS JetStream; needs libnats" OFF)
option(DUCAT_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(DUCAT_TESTS "Build the tests, the benchmark and the demo" ${PROJECT_IS_TOP_LEVEL})
option(DUCAT_WERROR "Treat warnings as errors" OFF)
set(DUCAT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# Every target of ours gets its flags here, so that none leak into a host's build.
function(ducat_target name)
  set_target_properties(${name} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
                        C_STANDARD 99 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden
                        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${name} PRIVATE ${ducat_SOURCE_DIR}/include ${ducat_SOURCE_DIR}/src)
  # Fused or reordered arithmetic would make prices depend on the CPU and on a host's flags.
  target_compile_options(${name} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno
                         -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${DUCAT_WERROR}>:-Werror>)
  # GCC pairs up a price's numbers through the stack, which is slower than leaving them apart.
  target_compile_options(${name} PRIVATE -fno-tree-slp-vectorize)
  if(DUCAT_SANITIZE)
    target_compile_options(${name} PRIVATE -fsanitize=${DUCAT_SANITIZE} -fno-sanitize-recover=all)
    target_link_options(${name} PRIVATE -fsanitize=${DUCAT_SANITIZE})
    # GCC warns of the fences in Asio, which orders its handlers with mutexes too.
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-tsan>)
  endif()
endfunction()

add_subdirectory(src)
if(DUCAT_INSTALL)
  add_subdirectory(src/package)
endif()
if(DUCAT_TESTS)
  enable_testing()
  add_subdirectory(integration/demo)
  add_subdirectory(tests)
endif()
