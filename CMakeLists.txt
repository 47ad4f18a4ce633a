cmake_minimum_required(VERSION 3.22)
project(kslatency VERSION 0.3.0 LANGUAGES C
	DESCRIPTION "Latency analysis for Linux traces, in KernelShark and on the command line")

option(KSL_PLUGIN "Build the KernelShark plugin, which needs Qt and libkshark" ON)
option(KSL_TESTS "Build the tests" OFF)
option(KSL_WERROR "Treat warnings as errors" OFF)
set(KSL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
	set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(KSL_PLUGIN)
	enable_language(CXX)
endif()

include(GNUInstallDirs)
include(cmake/compiler.cmake)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(libcore)
add_subdirectory(readers)
add_subdirectory(launch)
add_subdirectory(watch)

# The plugin and the tests link the static library, which shows them its internals.
add_library(kslatency-static STATIC)
target_link_libraries(kslatency-static PUBLIC ksl-core ksl-readers ksl-launch ksl-watch)

add_library(kslatency-shared SHARED)
target_link_libraries(kslatency-shared PRIVATE ksl-core ksl-readers ksl-launch ksl-watch)
target_include_directories(kslatency-shared INTERFACE include)
set_target_properties(kslatency-shared PROPERTIES
	OUTPUT_NAME kslatency VERSION ${PROJECT_VERSION} SOVERSION 0)

# The library as one object, in which only what the shared library exports is global. A program that
# links it can call nothing else, yet starts as fast as a static one and needs no file beside it.
set(public_object ${PROJECT_BINARY_DIR}/kslatency-public.o)
add_custom_command(OUTPUT ${public_object}
	COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${public_object}
		--whole-archive $<TARGET_FILE:kslatency-static>
	COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${public_object}
	DEPENDS kslatency-static VERBATIM)
add_library(kslatency-public STATIC ${public_object})
set_target_properties(kslatency-public PROPERTIES LINKER_LANGUAGE C)
# This passes on the libraries that the objects need, but not the objects.
target_link_libraries(kslatency-public INTERFACE ksl-launch ksl-watch)

add_subdirectory(cli)
add_subdirectory(bench EXCLUDE_FROM_ALL)
if(KSL_PLUGIN)
	add_subdirectory(plugin)
endif()
add_subdirectory(packaging)
include(cmake/install.cmake)
include(cmake/deb.cmake)
if(KSL_TESTS)
	enable_testing()
	add_subdirectory(examples)
	add_subdirectory(tests)
endif()
