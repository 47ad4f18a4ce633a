find_package(Qt${KSL_QT} REQUIRED COMPONENTS Widgets Test)
set(CMAKE_AUTOMOC ON)
if(KSL_QT GREATER 5)
	add_compile_options(-Wno-conversion) # Qt 6.8 narrows a timeout in its QTRY_ macros
endif()

add_library(ksl-panel-workbench STATIC fake-host.cpp workbench.cpp)
target_link_libraries(ksl-panel-workbench PUBLIC ksl-panel ksl-test-support Qt${KSL_QT}::Test)

foreach(part table details explain export states metrics setup compare worker)
	set(name test-panel-${part})
	add_executable(${name} test-${part}.cpp)
	target_link_libraries(${name} PRIVATE ksl-panel-workbench)
	ksl_add_test(${name})
	set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endforeach()

# Exports are held to the command line's reports.
add_dependencies(test-panel-export kslatency)
target_compile_definitions(test-panel-export PRIVATE KSLATENCY="$<TARGET_FILE:kslatency>")
