# Most of the time that a C++ file takes goes into Qt's headers, so scripts/ compiles files in
# groups. Within a target, names that are local to a file must therefore differ too. It is off by
# default, since editors need a compile command for each file.
option(KSL_UNITY "Compile each target's C++ files in groups, which is several times as fast" OFF)

function(ksl_group_cxx_sources folder)
	get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
	foreach(target ${targets})
		get_target_property(cxx_sources ${target} SOURCES)
		set(c_sources ${cxx_sources})
		list(FILTER cxx_sources INCLUDE REGEX "\\.cpp$")
		list(FILTER c_sources INCLUDE REGEX "\\.c$")
		list(LENGTH cxx_sources count)
		if(count GREATER 1)
			set_target_properties(${target} PROPERTIES
				UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
			set_source_files_properties(${c_sources} TARGET_DIRECTORY ${target}
				PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
		endif()
	endforeach()

	get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
	foreach(subfolder ${subfolders})
		ksl_group_cxx_sources(${subfolder})
	endforeach()
endfunction()

if(KSL_UNITY)
	cmake_language(DEFER CALL ksl_group_cxx_sources ${PROJECT_SOURCE_DIR})
endif()
