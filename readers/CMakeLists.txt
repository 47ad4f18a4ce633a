pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libzstd zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/ctf/decoder/[^/]*$")
add_library(ksl-readers OBJECT ${sources})
target_link_libraries(ksl-readers PUBLIC ksl-core PkgConfig::COMPRESSION)

set(folder ${CMAKE_INSTALL_FULL_LIBEXECDIR}/kslatency)
file(RELATIVE_PATH from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${folder})
file(RELATIVE_PATH from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${folder})
set(places ../libexec/kslatency ${from_bin} ${from_lib} ${folder})
list(REMOVE_DUPLICATES places)
list(TRANSFORM places REPLACE ".+" "\"\\0\"")
list(JOIN places "," places)
set_source_files_properties(program.c PROPERTIES COMPILE_DEFINITIONS "KSL_PROGRAM_PLACES=${places}")

add_subdirectory(ctf)

pkg_check_modules(OPENCSD IMPORTED_TARGET libopencsd>=1.3)
option(KSL_CORESIGHT "Decode Arm CoreSight trace, which needs libopencsd" ${OPENCSD_FOUND})
target_compile_definitions(ksl-readers PUBLIC KSL_CORESIGHT=$<BOOL:${KSL_CORESIGHT}>)
if(KSL_CORESIGHT)
	# Its pkg-config file names no libraries.
	find_library(OPENCSD_C_API opencsd_c_api HINTS ${OPENCSD_LIBDIR} REQUIRED)
	target_link_libraries(ksl-readers PUBLIC PkgConfig::OPENCSD ${OPENCSD_C_API})
else()
	file(GLOB decoder coresight/opencsd/*.c)
	set_source_files_properties(${decoder} PROPERTIES HEADER_FILE_ONLY ON)
endif()
