file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(ksl-panel STATIC ${sources} ../host.hpp ${PROJECT_SOURCE_DIR}/icons/icons.qrc)
target_link_libraries(ksl-panel PUBLIC kslatency-static Qt${KSL_QT}::Widgets)

# The rest of the plugin needs the library's internals. So the panel is also linked alone, with the
# shared library, and the build fails if it calls anything that is not public.
add_library(ksl-panel-link-check MODULE ../host.hpp)
add_dependencies(ksl-panel-link-check ksl-panel)
target_link_libraries(ksl-panel-link-check PRIVATE
	-Wl,--whole-archive $<TARGET_FILE:ksl-panel> -Wl,--no-whole-archive
	kslatency-shared Qt${KSL_QT}::Widgets)
set_target_properties(ksl-panel-link-check PROPERTIES LINKER_LANGUAGE CXX AUTOMOC OFF AUTORCC OFF
	LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
if(NOT KSL_SANITIZE)
	target_link_options(ksl-panel-link-check PRIVATE LINKER:--no-undefined)
endif()
