# Lays the package out in python/rapamg of the build folder, for the tests. A wheel takes the files
# that are made here as the component `python`.
set(package ${PROJECT_BINARY_DIR}/python/rapamg)
file(GLOB modules CONFIGURE_DEPENDS rapamg/*.py)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/rapamg/*.h)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

# cffi knows the standard integer types by itself, and reads neither macros nor attributes.
foreach(header stddef.h stdint.h)
  file(CONFIGURE OUTPUT empty/${header} CONTENT "")
endforeach()
file(CONFIGURE OUTPUT declarations.c
  CONTENT "#include <rapamg/rapamg.h>\nenum { NONE = RAP_NONE };\n")
add_custom_command(OUTPUT ${package}/declarations.h DEPENDS ${headers}
  COMMAND ${CMAKE_C_COMPILER} -E -P -nostdinc -U__GNUC__ -Iempty -I${PROJECT_SOURCE_DIR}/include
    declarations.c -o ${package}/declarations.h)
set(made ${package}/declarations.h)

# A wheel holds no links, so each library goes by the name that others know it by.
foreach(library rapamg rapamg_mpi)
  if(TARGET ${library})
    set(copy ${package}/lib${library}.so.${PROJECT_VERSION_MAJOR})
    add_custom_command(OUTPUT ${copy} DEPENDS ${library}
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${library}> ${copy})
    list(APPEND made ${copy})
  endif()
endforeach()
if(TARGET rapamg_petsc)
  add_custom_command(OUTPUT ${package}/librapamg_petsc.so DEPENDS rapamg_petsc
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:rapamg_petsc> ${package})
  list(APPEND made ${package}/librapamg_petsc.so)
endif()
add_custom_target(rapamg_python ALL DEPENDS ${made})
install(FILES ${made} DESTINATION rapamg COMPONENT python EXCLUDE_FROM_ALL)

if(RAP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
