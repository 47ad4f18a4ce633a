set(pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH to_include ${pkgconfig} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(kslatency.pc.in kslatency.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kslatency.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT kslatency.1
	COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-man $<TARGET_FILE:kslatency> kslatency.1
	DEPENDS kslatency make-man help-to-man.awk VERBATIM)
add_custom_target(man ALL DEPENDS kslatency.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kslatency.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES completion.bash RENAME kslatency
	DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

if(KSL_PLUGIN)
	install(FILES kslatency.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
	install(FILES ${PROJECT_SOURCE_DIR}/icons/kslatency.svg
		DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()
