file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(kslatency ${sources})
target_link_libraries(kslatency PRIVATE kslatency-public ksl-utilities)
