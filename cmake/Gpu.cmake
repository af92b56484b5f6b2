# Chooses the GPU toolchain, and defines:
#
#   RAP_GPU_VENDOR      off, hip, cuda or emulated
#   RAP_GPU_EXTENSION   of generated GPU sources; unset if there are none
#   rap_gpu_libraries   what the GPU objects link
#   rapamg_gpu_runtime  for code that calls the vendor's runtime: its headers, its library, and one
#                       of the macros RAP_GPU_HIP, RAP_GPU_CUDA and RAP_GPU_EMULATED

set(rap_rocm_hints ${ROCM_PATH} ENV ROCM_PATH /opt/rocm)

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

if(RAP_GPU MATCHES "^(auto|hip)$")
  find_program(RAP_HIPCC hipcc HINTS ${rap_rocm_hints} PATH_SUFFIXES bin)
  find_path(RAP_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp HINTS ${rap_rocm_hints}
    PATH_SUFFIXES include)
  find_program(RAP_ROCM_AGENTS rocm_agent_enumerator HINTS ${rap_rocm_hints} PATH_SUFFIXES bin)
  # gfx000 is the CPU.
  rap_list_devices(rap_amd_devices "gfx[1-9][0-9a-f]+" ${RAP_ROCM_AGENTS})
endif()
if(RAP_GPU MATCHES "^(auto|cuda)$")
  find_program(RAP_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATHS /usr/local/cuda
    PATH_SUFFIXES bin)
  rap_list_devices(rap_nvidia_devices "[0-9]+[.][0-9]"
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader)
  string(REPLACE "." "" rap_nvidia_devices "${rap_nvidia_devices}")
endif()

if(NOT RAP_GPU STREQUAL "auto")
  set(RAP_GPU_VENDOR ${RAP_GPU})
elseif(rap_amd_devices AND RAP_HIPCC AND RAP_ROCPRIM_INCLUDE_DIR)
  set(RAP_GPU_VENDOR hip)
elseif(rap_nvidia_devices AND (RAP_NVCC OR CMAKE_CUDA_COMPILER))
  set(RAP_GPU_VENDOR cuda)
else()
  set(RAP_GPU_VENDOR off)
  if(rap_amd_devices OR rap_nvidia_devices)
    message(WARNING "This machine has a GPU but not its toolchain (hipcc with rocPRIM, or nvcc), "
      "so rapamg is built for the CPU alone")
  endif()
endif()

add_library(rapamg_gpu_runtime INTERFACE)
if(RAP_GPU_VENDOR STREQUAL "hip")
  include(${CMAKE_CURRENT_LIST_DIR}/Hip.cmake)
elseif(RAP_GPU_VENDOR STREQUAL "cuda")
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
elseif(RAP_GPU_VENDOR STREQUAL "emulated")
  set(RAP_GPU_EXTENSION cpp)
  enable_language(CXX)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-unknown-pragmas>)
  include(${PROJECT_SOURCE_DIR}/tests/emulator/Device.cmake)
  target_compile_definitions(rapamg_gpu_runtime INTERFACE RAP_GPU_EMULATED)
  set(rap_gpu_libraries rapamg_emulator stdc++)
  target_link_libraries(rapamg_gpu_runtime INTERFACE rapamg_emulator)
elseif(NOT RAP_GPU_VENDOR STREQUAL "off")
  message(FATAL_ERROR "RAP_GPU is \"${RAP_GPU}\"; it must be auto, off, hip, cuda or emulated")
endif()
message(STATUS "rapamg GPU back end: ${RAP_GPU_VENDOR} ${rap_gpu_architectures}")
