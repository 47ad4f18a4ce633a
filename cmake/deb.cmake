set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The kslatency maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-compress.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
	"Measures wakeups, syscalls, block I/O and any pair of events, explains\nthe worst cases, compares runs and checks budgets.")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS trace-cmd)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# dpkg-shlibdeps cannot see the program that `view` runs, or what Qt loads to draw our icons.
if(KSL_PLUGIN)
	get_directory_property(qt DIRECTORY plugin DEFINITION KSL_QT)
	if(qt EQUAL 5)
		set(CPACK_DEBIAN_PACKAGE_DEPENDS "kernelshark, libqt5svg5")
	else()
		set(CPACK_DEBIAN_PACKAGE_DEPENDS "kernelshark, qt6-svg-plugins | libqt6svg6 (<< 6.6)")
	endif()
endif()

include(CPack)
