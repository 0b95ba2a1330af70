cmake_minimum_required(VERSION 3.21)
project(shop LANGUAGES CXX)

# Three ways to get ducat. Keep the one that suits your server.
if(DUCAT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ducat GIT_REPOSITORY ${DUCAT_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ducat)
elseif(DUCAT_FOLDER)
  add_subdirectory(${DUCAT_FOLDER} ducat)
else()
  find_package(ducat 0.1 REQUIRED)
endif()

add_executable(shop shop.cpp)
target_link_libraries(shop PRIVATE ducat::ducat)
