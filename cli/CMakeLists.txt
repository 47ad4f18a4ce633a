file(GLOB sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/plugin/handover/*.c)
add_executable(kslatency ${sources})
target_link_libraries(kslatency PRIVATE kslatency-static ${CMAKE_DL_LIBS})

# `view` looks for the plugin from its own folder, so an installed tree can be moved.
file(RELATIVE_PATH libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(kslatency PRIVATE KSL_INSTALLED_LIBDIR="${libdir}")
