option(KSL_FUZZ "Link the fuzzer with libFuzzer, which needs clang; see scripts/fuzz" OFF)

add_library(ksl-fuzz-targets STATIC scene.c targets.c)
target_link_libraries(ksl-fuzz-targets PUBLIC ksl-reader-checks ksl-unpacker)
target_compile_definitions(ksl-fuzz-targets PUBLIC FINDINGS="${CMAKE_CURRENT_SOURCE_DIR}/findings")

ksl_add_c_tests(ksl-fuzz-targets)
# Some findings are endless loops.
set_tests_properties(test-findings PROPERTIES TIMEOUT 120)

add_executable(fuzz-seeds seeds.c)
target_link_libraries(fuzz-seeds PRIVATE ksl-fuzz-targets)

# Any compiler builds the object, so that the linters see it.
add_library(ksl-fuzz-entry OBJECT entry.c)
target_link_libraries(ksl-fuzz-entry PUBLIC ksl-fuzz-targets)
if(KSL_FUZZ)
	add_executable(fuzz)
	target_link_libraries(fuzz PRIVATE ksl-fuzz-entry)
	target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
