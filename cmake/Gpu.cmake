# Chooses the GPU toolchain, and defines:
#
#   RAP_GPU_VENDOR      off, hip, cuda or emulated
#   RAP_GPU_EXTENSION   of generated GPU sources; unset if there are none
#   rap_gpu_libraries   what the GPU objects link
#   rapamg_gpu_runtime  for code that calls the vendor's runtime: its headers, its library, and one
#                       of the macros RAP_GPU_HIP, RAP_GPU_CUDA and RAP_GPU_EMULATED

include(${CMAKE_CURRENT_LIST_DIR}/GpuProbes.cmake)

set(rap_rocm_hints ${ROCM_PATH} ENV ROCM_PATH /opt/rocm)

# The cards that are present, and the architectures among them that the compiler has. Architectures
# that the user names are taken on trust.
if(RAP_GPU MATCHES "^(auto|hip)$")
  find_program(RAP_HIPCC hipcc HINTS ${rap_rocm_hints} PATH_SUFFIXES bin)
  find_path(RAP_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp HINTS ${rap_rocm_hints}
    PATH_SUFFIXES include)
  find_program(RAP_ROCM_AGENTS rocm_agent_enumerator HINTS ${rap_rocm_hints} PATH_SUFFIXES bin)
  # gfx000 is the CPU.
  rap_list_devices(rap_amd_devices "gfx[1-9][0-9a-f]+" ${RAP_ROCM_AGENTS})
  set(rap_amd_targets ${rap_amd_devices})
  if(RAP_HIPCC AND NOT RAP_HIP_ARCHITECTURES)
    rap_keep_hipcc_architectures(rap_amd_targets)
  endif()
endif()
if(RAP_GPU MATCHES "^(auto|cuda)$")
  find_program(RAP_NVCC nvcc HINTS ${CUDAToolkit_ROOT} ENV CUDA_PATH PATHS /usr/local/cuda
    PATH_SUFFIXES bin)
  rap_list_devices(rap_nvidia_devices "[0-9]+[.][0-9]"
    nvidia-smi --query-gpu=compute_cap --format=csv,noheader)
  string(REPLACE "." "" rap_nvidia_devices "${rap_nvidia_devices}")
  set(rap_nvidia_targets ${rap_nvidia_devices})
  if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    rap_keep_nvcc_architectures(rap_nvidia_targets)
  endif()
endif()

if(NOT RAP_GPU STREQUAL "auto")
  set(RAP_GPU_VENDOR ${RAP_GPU})
elseif(rap_amd_targets AND RAP_HIPCC AND RAP_ROCPRIM_INCLUDE_DIR)
  set(RAP_GPU_VENDOR hip)
elseif(rap_nvidia_targets AND (RAP_NVCC OR CMAKE_CUDA_COMPILER))
  set(RAP_GPU_VENDOR cuda)
else()
  set(RAP_GPU_VENDOR off)
  if(rap_amd_targets OR rap_nvidia_targets)
    message(WARNING "This machine has a GPU but not its toolchain (hipcc with rocPRIM, or nvcc), "
      "so rapamg is built for the CPU alone")
  endif()
endif()
rap_warn_of_cards_left_out(hipcc "${rap_amd_devices}" "${rap_amd_targets}" "")
rap_warn_of_cards_left_out(nvcc "${rap_nvidia_devices}" "${rap_nvidia_targets}" sm_)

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
