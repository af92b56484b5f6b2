# Installs the libraries, the headers, the command, a CMake package and a pkg-config file. All of
# them find each other by relative paths, so the prefix can be moved.
if(RAP_GPU_VENDOR STREQUAL "emulated")
  return()
endif()
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME rapamg)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rapamg)

# Two export sets, so that a user of the shared library needs none of the static one's dependencies.
foreach(library rapamg rapamg_static)
  install(TARGETS ${library} EXPORT ${library}_targets)
  install(EXPORT ${library}_targets NAMESPACE rapamg:: DESTINATION ${package_dir})
endforeach()
install(DIRECTORY include/rapamg TYPE INCLUDE PATTERN mpi.h EXCLUDE)
install(FILES fortran/rapamg.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rapamg)
install(FILES LICENSE TYPE DOC)

configure_package_config_file(cmake/rapamgConfig.cmake.in rapamgConfig.cmake
  INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO)
# Every release of a major version, 0 included, serves the programs of the earlier ones.
write_basic_package_version_file(rapamgConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/rapamgConfig.cmake
  ${PROJECT_BINARY_DIR}/rapamgConfigVersion.cmake cmake/rapamgFortran.cmake cmake/FindKLU.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(private_libraries ${OpenMP_C_LIBRARIES} ${LAPACK_LIBRARIES} ${RAP_KLU_LIBRARY}
  ${ZLIB_LIBRARIES} -lm)
if(RAP_GPU_VENDOR STREQUAL "hip")
  list(APPEND private_libraries ${RAP_HIP_LIBRARY} -lstdc++)
elseif(RAP_GPU_VENDOR STREQUAL "cuda")
  list(APPEND private_libraries ${CUDA_cudart_static_LIBRARY} -lstdc++ -ldl -lrt)
endif()
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/rapamg.pc.in rapamg.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rapamg.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# A GPU runtime outside the system's folders must still be found after installation.
set_target_properties(rapamg PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

function(rap_install_command target component)
  if(TARGET ${target})
    file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}
      INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} COMPONENT ${component})
  endif()
endfunction()

rap_install_command(rapamg_command rapamg)

# A component of its own, because it works only with the MPI that it was built for.
if(TARGET rapamg_mpi)
  set_target_properties(rapamg_mpi PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS rapamg_mpi EXPORT rapamg_mpi_targets COMPONENT mpi)
  install(EXPORT rapamg_mpi_targets NAMESPACE rapamg:: DESTINATION ${package_dir} COMPONENT mpi)
  install(FILES include/rapamg/mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rapamg COMPONENT mpi)
  configure_file(cmake/rapamg-mpi.pc.in rapamg-mpi.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/rapamg-mpi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig
    COMPONENT mpi)
  rap_install_command(rapamg_mpi_command mpi)
endif()

if(RAP_BUILD_PETSC)
  install(TARGETS rapamg_petsc LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT petsc)
endif()
