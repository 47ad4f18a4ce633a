set(KSL_QT "" CACHE STRING "The major version of Qt to build for; by default, KernelShark's")
if(NOT KSL_QT)
	find_program(KERNELSHARK kernelshark REQUIRED)
	file(STRINGS ${KERNELSHARK} qt_core REGEX "libQt[0-9]+Core" LIMIT_COUNT 1)
	if(NOT qt_core MATCHES "libQt([0-9]+)Core")
		message(FATAL_ERROR "Cannot tell which Qt ${KERNELSHARK} uses; set KSL_QT to 5 or 6")
	endif()
	# Not cached, so that the build follows an upgrade of KernelShark.
	set(KSL_QT ${CMAKE_MATCH_1})
	set(KSL_QT ${KSL_QT} PARENT_SCOPE)
endif()
find_package(Qt${KSL_QT} REQUIRED COMPONENTS Widgets)
set(gl_widget Qt${KSL_QT}::Widgets)
if(KSL_QT GREATER 5)
	find_package(Qt${KSL_QT} REQUIRED COMPONENTS OpenGLWidgets)
	set(gl_widget Qt${KSL_QT}::OpenGLWidgets)
endif()
set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
pkg_check_modules(KSHARK REQUIRED IMPORTED_TARGET libkshark)
# In Debian 13, libkshark-plot.so is a link that leads nowhere.
find_library(KSHARK_PLOT NAMES kshark-plot libkshark-plot.so.${KSHARK_VERSION}
	HINTS ${KSHARK_LIBRARY_DIRS} REQUIRED)

# KernelShark's entries: loading them, and using them as a source of events. It needs no Qt.
file(GLOB entry_sources CONFIGURE_DEPENDS entries/*.c load/*.c)
add_library(ksl-entries STATIC ${entry_sources})
target_link_libraries(ksl-entries PUBLIC kslatency-static PkgConfig::KSHARK)

set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)
add_compile_definitions(QT_NO_CAST_FROM_ASCII)

add_subdirectory(panel)

file(GLOB sources CONFIGURE_DEPENDS
	*.cpp glue/*.c input/*.c analysis/*.cpp markers/*.cpp path/*.cpp window/*.cpp)
add_library(plugin-kslatency MODULE ${sources})
target_link_libraries(plugin-kslatency PRIVATE
	ksl-panel ksl-entries ${gl_widget} ${KSHARK_PLOT} OpenGL::GL ${CMAKE_DL_LIBS})
add_dependencies(plugin-kslatency ksl-panel-link-check)
# KernelShark unloads its plugins before it destroys their widgets, hence nodelete. It also loads
# them all into one namespace, hence the version script.
target_link_options(plugin-kslatency PRIVATE LINKER:-z,nodelete
	LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/glue/exports.map)
if(NOT KSL_SANITIZE)
	target_link_options(plugin-kslatency PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(plugin-kslatency PROPERTIES
	PREFIX "" LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/glue/exports.map)
