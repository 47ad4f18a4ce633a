file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(ksl-panel STATIC ${sources} ../host.hpp ${PROJECT_SOURCE_DIR}/icons/icons.qrc)
target_link_libraries(ksl-panel PUBLIC kslatency-static Qt${KSL_QT}::Widgets)
