find_path(DUCAT_NLOPT_INCLUDE nlopt.h REQUIRED)
find_library(DUCAT_NLOPT_LIBRARY NAMES nlopt nlopt_cxx REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_tune STATIC ${sources})
ducat_target(ducat_tune)
target_include_directories(ducat_tune SYSTEM PRIVATE ${DUCAT_NLOPT_INCLUDE})
target_link_libraries(ducat_tune PUBLIC ducat_backtest PRIVATE ${DUCAT_NLOPT_LIBRARY})
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_tune)
