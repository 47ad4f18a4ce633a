pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)

# The fuzzer links this too.
add_library(ksl-unpacker STATIC unpacker/unpack.c unpacker/endings.c)
target_link_libraries(ksl-unpacker PUBLIC PkgConfig::ARCHIVE PkgConfig::COMPRESSION ksl-utilities)

add_executable(kslatency-unpack unpacker/main.c packing.c ../words.c)
target_link_libraries(kslatency-unpack PRIVATE ksl-unpacker)
string(LENGTH "${KSL_SANITIZE}" sanitized)
target_compile_definitions(kslatency-unpack PRIVATE SANITIZED=$<BOOL:${sanitized}>)
set_target_properties(kslatency-unpack PROPERTIES
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/kslatency)
add_dependencies(ksl-readers kslatency-unpack)
install(TARGETS kslatency-unpack DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/kslatency)
