add_library(ksl-test-shell STATIC shell.c)
target_link_libraries(ksl-test-shell PUBLIC ksl-test-support)
target_compile_definitions(ksl-test-shell PRIVATE PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(ksl-test-shell kslatency on-cpu)

ksl_add_c_tests(ksl-test-shell)
target_compile_definitions(test-cli-pairs PRIVATE PAIRS_DOC="${PROJECT_SOURCE_DIR}/docs/pairs.md")
target_compile_definitions(test-cli-view PRIVATE STAND_IN="${CMAKE_CURRENT_SOURCE_DIR}/stand-in")
