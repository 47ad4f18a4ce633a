file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ksl-watch OBJECT ${sources})
target_link_libraries(ksl-watch PUBLIC ksl-readers)

pkg_check_modules(TRACEFS REQUIRED IMPORTED_TARGET libtracefs>=1.6)
target_link_libraries(ksl-watch PUBLIC PkgConfig::TRACEFS)
