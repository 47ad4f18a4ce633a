add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)

# The test builds this itself. It is listed here for the compile commands, which linters read.
add_executable(first-event EXCLUDE_FROM_ALL first-event.c)
target_link_libraries(first-event PRIVATE kslatency-shared)

# A program that is built without the sanitizer cannot load a library that is built with it.
if(KSL_SANITIZE)
	return()
endif()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/moved-tree ${PROJECT_BINARY_DIR})
set(environment CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER} LIBDIR=${CMAKE_INSTALL_LIBDIR}
	WITH_PLUGIN=$<BOOL:${KSL_PLUGIN}> WITH_CTF=$<BOOL:${KSL_CTF}>)
set_tests_properties(install PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 120)
