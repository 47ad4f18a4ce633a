pkg_check_modules(JSON_C REQUIRED IMPORTED_TARGET json-c)
pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(ksl-core OBJECT ${sources})
target_include_directories(ksl-core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_compile_definitions(ksl-core PRIVATE KSL_VERSION="${PROJECT_VERSION}")
target_link_libraries(ksl-core PUBLIC PkgConfig::JSON_C PkgConfig::SECCOMP Threads::Threads m)

# Arrays, text and errors, for the command. They know nothing of traces.
file(GLOB utilities CONFIGURE_DEPENDS base/*.c)
list(FILTER utilities EXCLUDE REGEX "/(prio|time|version)\\.c$") # these are public calls
add_library(ksl-utilities STATIC ${utilities})
target_include_directories(ksl-utilities PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR})
target_link_libraries(ksl-utilities PUBLIC Threads::Threads m)
