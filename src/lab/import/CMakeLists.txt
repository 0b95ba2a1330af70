find_path(DUCAT_YAML_INCLUDE yaml.h REQUIRED)
find_library(DUCAT_YAML_LIBRARY yaml REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_import STATIC ${sources})
ducat_target(ducat_import)
target_include_directories(ducat_import SYSTEM PRIVATE ${DUCAT_YAML_INCLUDE})
target_link_libraries(ducat_import PUBLIC ducat_format PRIVATE ${DUCAT_YAML_LIBRARY})
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_import)
