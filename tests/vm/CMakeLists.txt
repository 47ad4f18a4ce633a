# For scripts/test-in-vm. Nothing here is a test of ctest, since it needs a kernel of its own.
add_executable(vm-workload workload.c)
target_link_libraries(vm-workload PRIVATE Threads::Threads)
