pkg_check_modules(BABELTRACE IMPORTED_TARGET babeltrace2)
option(KSL_CTF "Read CTF traces, which needs libbabeltrace2" ${BABELTRACE_FOUND})

target_compile_definitions(ksl-readers PUBLIC KSL_WITH_CTF=$<BOOL:${KSL_CTF}>)
if(NOT KSL_CTF)
	return()
endif()

pkg_check_modules(BABELTRACE REQUIRED IMPORTED_TARGET babeltrace2)
find_file(KSL_CTF_PLUGIN babeltrace-plugin-ctf.so
	HINTS ${BABELTRACE_LIBDIR}/babeltrace2/plugins REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS decoder/*.c)
add_executable(kslatency-ctf ${sources} ../scratch.c ../words.c)
target_link_libraries(kslatency-ctf PRIVATE ksl-core PkgConfig::BABELTRACE)
string(LENGTH "${KSL_SANITIZE}" sanitized)
target_compile_definitions(kslatency-ctf PRIVATE
	READS_CTF2=$<VERSION_GREATER_EQUAL:${BABELTRACE_VERSION},2.1>
	CTF_PLUGIN="${KSL_CTF_PLUGIN}" SANITIZED=$<BOOL:${sanitized}>)
set_target_properties(kslatency-ctf PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kslatency)
add_dependencies(ksl-readers kslatency-ctf)
install(TARGETS kslatency-ctf DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kslatency)
