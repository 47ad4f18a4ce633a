# The parts find each other by relative paths, so an installed tree can be moved.
install(TARGETS kslatency kslatency-shared)
install(FILES include/kslatency.h TYPE INCLUDE)
if(KSL_PLUGIN)
	install(TARGETS plugin-kslatency DESTINATION ${CMAKE_INSTALL_LIBDIR}/kslatency)
endif()

install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
