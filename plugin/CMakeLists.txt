set(KSL_QT 5 CACHE STRING "The major version of Qt that the installed KernelShark uses")
find_package(Qt${KSL_QT} REQUIRED COMPONENTS Widgets)

set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)
add_compile_definitions(QT_NO_CAST_FROM_ASCII)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/panel/CMakeLists.txt)
	add_subdirectory(panel)
endif()
