# Asks the machine which cards it has, and the GPU compilers which architectures they have.

# The distinct architectures that a program lists, as matches of `pattern`; none if it fails.
function(rap_list_devices result pattern)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE listing RESULT_VARIABLE status ERROR_QUIET)
  set(found "")
  if(status EQUAL 0)
    string(REGEX MATCHALL "${pattern}" found "${listing}")
    list(REMOVE_DUPLICATES found)
  endif()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Removes from the list `variable` what hipcc cannot compile for. It is tried, because an architecture
# that Clang knows may still lack its device library.
function(rap_keep_hipcc_architectures variable)
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/rap_probe.hip)
  file(WRITE ${probe} "")
  separate_arguments(flags UNIX_COMMAND "${RAP_HIP_FLAGS}")
  set(kept "")
  foreach(architecture IN LISTS ${variable})
    execute_process(COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
      ${RAP_HIPCC} ${flags} --offload-arch=${architecture} -c ${probe} -o ${probe}.o
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      list(APPEND kept ${architecture})
    endif()
  endforeach()
  set(${variable} "${kept}" PARENT_SCOPE)
endfunction()

# Likewise for nvcc. A compiler that gives no list keeps them all.
function(rap_keep_nvcc_architectures variable)
  set(nvcc ${RAP_NVCC})
  if(CMAKE_CUDA_COMPILER)
    set(nvcc ${CMAKE_CUDA_COMPILER})
  elseif(DEFINED ENV{CUDACXX})
    separate_arguments(nvcc UNIX_COMMAND "$ENV{CUDACXX}")
  endif()
  rap_list_devices(known "[0-9]+" ${nvcc} --list-gpu-code)
  if(known)
    list(JOIN known "|" choices)
    list(FILTER ${variable} INCLUDE REGEX "^(${choices})$")
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endif()
endfunction()

function(rap_warn_of_cards_left_out compiler cards targets prefix)
  list(REMOVE_ITEM cards ${targets})
  if(NOT cards)
    return()
  endif()
  list(JOIN cards ", ${prefix}" names)
  set(outcome "which is left out")
  if(RAP_GPU_VENDOR STREQUAL "off")
    set(outcome "so rapamg is built for the CPU alone")
  endif()
  message(WARNING "${compiler} cannot compile for this machine's GPU (${prefix}${names}), "
    "${outcome}. Use a release of ${compiler} that supports it")
endfunction()
