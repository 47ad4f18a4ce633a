pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(KSL_MORE_TRACES ${PROJECT_SOURCE_DIR}/../shared/traces CACHE PATH
	"A folder of further traces with an expected.json. Tests that need it are skipped without it")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(ksl-test-support STATIC ${support_sources})
target_link_libraries(ksl-test-support PUBLIC kslatency-static PkgConfig::CMOCKA)
target_compile_definitions(ksl-test-support PUBLIC
	EXAMPLE_TRACES="${PROJECT_SOURCE_DIR}/examples"
	TEST_TRACES="${CMAKE_CURRENT_SOURCE_DIR}/traces"
	MORE_TRACES="${KSL_MORE_TRACES}")

# Makes a program a test, with any further arguments. It shows as skipped if one of its cases is.
function(ksl_add_test name)
	add_test(NAME ${name}
		COMMAND ${PROJECT_SOURCE_DIR}/tests/support/run-test $<TARGET_FILE:${name}> ${ARGN})
	set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# Makes each test-NAME.c of the current folder a test, linked with any further libraries given.
function(ksl_add_c_tests)
	file(GLOB test_sources CONFIGURE_DEPENDS test-*.c)
	foreach(source ${test_sources})
		get_filename_component(name ${source} NAME_WE)
		add_executable(${name} ${source})
		target_link_libraries(${name} PRIVATE ksl-test-support ${ARGN})
		ksl_add_test(${name})
	endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(readers)
add_subdirectory(cli)
add_subdirectory(watch)
add_subdirectory(docs)
add_subdirectory(install)
add_subdirectory(fuzz)
add_subdirectory(vm)
if(KSL_PLUGIN)
	add_subdirectory(panel)
	add_subdirectory(gui)
endif()
