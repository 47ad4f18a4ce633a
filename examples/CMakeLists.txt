add_executable(on-cpu on-cpu.c)
target_link_libraries(on-cpu PRIVATE kslatency-shared)
