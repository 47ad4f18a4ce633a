pkg_check_modules(TRACEEVENT REQUIRED IMPORTED_TARGET libtraceevent>=1.7)

# It may start once for each format in use, so it links no more than it needs.
file(GLOB sources CONFIGURE_DEPENDS parser/*.c)
add_library(ksl-formats-core STATIC $<TARGET_OBJECTS:ksl-core>)
add_executable(kslatency-formats ${sources} ../../words.c)
target_include_directories(kslatency-formats PRIVATE
	$<TARGET_PROPERTY:ksl-core,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(kslatency-formats PRIVATE ksl-formats-core PkgConfig::TRACEEVENT)
set_target_properties(kslatency-formats PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kslatency)
add_dependencies(ksl-readers kslatency-formats)
install(TARGETS kslatency-formats DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kslatency)
