file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ksl-launch OBJECT ${sources})
target_link_libraries(ksl-launch PUBLIC ksl-readers)

# The plugin is looked for from the command's own folder, so an installed tree can be moved.
file(RELATIVE_PATH libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(ksl-launch PRIVATE KSL_INSTALLED_LIBDIR="${libdir}")

add_executable(kslatency-probe probe/main.c)
target_link_libraries(kslatency-probe PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(kslatency-probe PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kslatency)
add_dependencies(ksl-readers kslatency-probe)
install(TARGETS kslatency-probe DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kslatency)
