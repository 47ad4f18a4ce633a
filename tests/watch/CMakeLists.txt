add_library(ksl-test-replay STATIC replay.c machine.c)
target_link_libraries(ksl-test-replay PUBLIC ksl-test-shell ksl-reader-checks)

ksl_add_c_tests(ksl-test-replay)
