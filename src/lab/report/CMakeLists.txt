find_file(DUCAT_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED DOC "Chart.js 3, to embed in reports")
find_file(DUCAT_CHART_JS_LICENSE copyright PATH_SUFFIXES share/doc/libjs-chart.js REQUIRED DOC "Its licence, shown in reports")

# Reads the files, joined in order, into the variable.
function(ducat_read_assets variable)
  set(joined "")
  foreach(file ${ARGN})
    file(READ ${file} contents)
    string(APPEND joined "${contents}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

ducat_read_assets(markup page/page.html)
ducat_read_assets(style page/page.css)
ducat_read_assets(script page/data.js page/widgets.js page/marks.js page/charts.js page/prices.js page/money.js
                  page/players.js page/balance.js page/audit.js page/main.js)
ducat_read_assets(library ${DUCAT_CHART_JS})
ducat_read_assets(license ${DUCAT_CHART_JS_LICENSE})
configure_file(assets.cpp.in assets.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_report STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
ducat_target(ducat_report)
target_compile_options(ducat_report PRIVATE -Wno-overlength-strings)
target_link_libraries(ducat_report PUBLIC ducat_backtest ducat_audit)
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_report)
