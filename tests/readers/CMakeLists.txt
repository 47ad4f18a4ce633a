pkg_check_modules(TRACECMD REQUIRED IMPORTED_TARGET libtracecmd libtraceevent)

add_library(ksl-reader-checks STATIC reference.c samples.c)
target_link_libraries(ksl-reader-checks PUBLIC ksl-test-support PRIVATE PkgConfig::TRACECMD)

ksl_add_c_tests(ksl-reader-checks)
