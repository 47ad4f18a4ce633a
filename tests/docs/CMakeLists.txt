# The system's own comes first, since it is the one that has the distribution's jsonschema.
find_program(KSL_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME test-docs COMMAND ${KSL_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_docs.py)
set_tests_properties(test-docs PROPERTIES
	WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
	ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
