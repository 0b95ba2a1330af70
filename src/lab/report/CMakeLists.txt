find_file(DUCAT_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED DOC "Chart.js 3, to embed in reports")
find_file(DUCAT_CHART_JS_LICENSE copyright PATH_SUFFIXES share/doc/libjs-chart.js REQUIRED DOC "Its licence, shown in reports")

ducat_literal(markup page/page.html)
ducat_literal(style page/page.css)
ducat_literal(script page/data.js page/widgets.js page/marks.js page/charts.js page/prices.js page/money.js
              page/players.js page/balance.js page/audit.js page/main.js)
ducat_literal(library ${DUCAT_CHART_JS})
ducat_literal(license ${DUCAT_CHART_JS_LICENSE})
configure_file(assets.cpp.in assets.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ducat_report STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
ducat_target(ducat_report)
target_link_libraries(ducat_report PUBLIC ducat_backtest ducat_audit)
set_property(GLOBAL APPEND PROPERTY DUCAT_LAB_LIBRARIES ducat_report)
