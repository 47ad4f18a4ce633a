pkg_check_modules(COMPRESSION REQUIRED IMPORTED_TARGET libzstd zlib)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/ctf/decoder/[^/]*$")
add_library(ksl-readers OBJECT ${sources})
target_link_libraries(ksl-readers PUBLIC ksl-core PkgConfig::COMPRESSION)

add_subdirectory(ctf)
