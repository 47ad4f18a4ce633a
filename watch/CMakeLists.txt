file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(ksl-watch OBJECT ${sources})
target_link_libraries(ksl-watch PUBLIC ksl-readers)
