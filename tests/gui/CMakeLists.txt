find_package(Qt${KSL_QT} REQUIRED COMPONENTS Widgets Test)
pkg_check_modules(KSHARK REQUIRED IMPORTED_TARGET libkshark)

add_library(plugin-foreign MODULE foreign-input.c)
target_link_libraries(plugin-foreign PRIVATE PkgConfig::KSHARK)

ksl_add_c_tests(ksl-entries)
add_dependencies(test-entries plugin-foreign)
target_compile_definitions(test-entries PRIVATE FOREIGN_PLUGIN="$<TARGET_FILE:plugin-foreign>")
add_dependencies(test-input plugin-kslatency)
target_compile_definitions(test-input PRIVATE
	OUR_PLUGIN="$<TARGET_FILE:plugin-kslatency>" BUILD_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
set_tests_properties(test-clips test-dat-loader test-entries test-input PROPERTIES
	ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
# libtracecmd asks for more memory than there is on one public trace, and goes on without it.
set_property(TEST test-dat-loader APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)

# Where a path lies on the graphs is worked out without KernelShark.
add_executable(test-route test-route.cpp
	${PROJECT_SOURCE_DIR}/plugin/path/route.cpp ${PROJECT_SOURCE_DIR}/plugin/path/band.cpp)
set_target_properties(test-route PROPERTIES AUTOMOC ON)
target_link_libraries(test-route PRIVATE ksl-panel Qt${KSL_QT}::Test)
ksl_add_test(test-route)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*.cpp)
file(GLOB benchmark CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/gui/*.cpp)
add_library(gui-driver OBJECT ${driver_sources})
set_target_properties(gui-driver PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(gui-driver PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(gui-driver PUBLIC QT_NO_CAST_FROM_BYTEARRAY)
target_link_libraries(gui-driver PUBLIC
	Qt${KSL_QT}::Widgets Qt${KSL_QT}::Test PkgConfig::KSHARK ${CMAKE_DL_LIBS})
target_link_options(gui-driver INTERFACE LINKER:-z,nodelete)

add_executable(make-run make-run.c)
target_link_libraries(make-run PRIVATE kslatency-static)

add_library(plugin-driver MODULE ${scenarios})
target_link_libraries(plugin-driver PRIVATE gui-driver)
add_dependencies(plugin-driver plugin-kslatency plugin-foreign kslatency make-run)

add_library(plugin-bench MODULE EXCLUDE_FROM_ALL ${benchmark})
target_link_libraries(plugin-bench PRIVATE gui-driver)
add_dependencies(plugin-bench plugin-kslatency kslatency)
add_dependencies(bench plugin-bench)

set_target_properties(plugin-driver plugin-bench plugin-foreign PROPERTIES
	PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# KernelShark itself is not built with the sanitizer, whose runtime must come first.
set(preload "")
if(KSL_SANITIZE MATCHES "(a)ddress|(t)hread")
	execute_process(
		COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
		OUTPUT_VARIABLE preload OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

foreach(scenario ${scenarios})
	get_filename_component(name ${scenario} NAME_WE)
	add_test(NAME gui-${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-scenario
		${PROJECT_BINARY_DIR} ${scenario})
	set_tests_properties(gui-${name} PROPERTIES
		LABELS gui TIMEOUT 120 SKIP_RETURN_CODE 77
		ENVIRONMENT "KSL_PRELOAD=${preload};KSL_MORE_TRACES=${KSL_MORE_TRACES}")
endforeach()
