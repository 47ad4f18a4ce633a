file(GLOB sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/plugin/handover/*.c)
add_executable(kslatency ${sources})
target_link_libraries(kslatency PRIVATE kslatency-static ${CMAKE_DL_LIBS})

# `view` looks for the plugin from its own folder, so an installed tree can be moved.
file(RELATIVE_PATH libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(kslatency PRIVATE KSL_INSTALLED_LIBDIR="${libdir}")

add_executable(kslatency-probe ${PROJECT_SOURCE_DIR}/plugin/handover/probe/main.c)
target_link_libraries(kslatency-probe PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(kslatency-probe PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kslatency)
add_dependencies(ksl-readers kslatency-probe)
install(TARGETS kslatency-probe DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kslatency)
