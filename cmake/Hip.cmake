# The GPU back end under hipcc, which is run by custom commands: CMake's HIP language does not find
# Debian's HIP, and making hipcc the C++ compiler would impose it on a project that embeds this one.

set(RAP_GPU_EXTENSION hip)
find_path(RAP_HIP_INCLUDE_DIR hip/hip_runtime_api.h HINTS ${rap_rocm_hints} PATH_SUFFIXES include)
find_library(RAP_HIP_LIBRARY amdhip64 HINTS ${rap_rocm_hints} PATH_SUFFIXES lib)
if(NOT (RAP_HIPCC AND RAP_ROCPRIM_INCLUDE_DIR AND RAP_HIP_INCLUDE_DIR AND RAP_HIP_LIBRARY))
  message(FATAL_ERROR "RAP_GPU=hip needs hipcc, the HIP runtime and rocPRIM. Set ROCM_PATH, or "
    "install the packages hipcc libamdhip64-dev librocprim-dev rocm-device-libs "
    "(on Ubuntu 24.04, rocm-device-libs-17)")
endif()

set(architectures ${rap_amd_targets})
if(NOT architectures AND NOT RAP_HIP_ARCHITECTURES)
  set(newer gfx942 gfx1100)
  rap_keep_hipcc_architectures(newer)
  set(architectures gfx90a gfx1030 ${newer})
endif()
set(RAP_HIP_ARCHITECTURES ${architectures} CACHE STRING "AMD architectures")
set(RAP_HIP_FLAGS -O3 CACHE STRING "Optimisation and other flags for hipcc")
set(rap_gpu_architectures ${RAP_HIP_ARCHITECTURES})

target_compile_definitions(rapamg_gpu_runtime INTERFACE RAP_GPU_HIP __HIP_PLATFORM_AMD__)
target_include_directories(rapamg_gpu_runtime SYSTEM INTERFACE ${RAP_HIP_INCLUDE_DIR})
set(rap_gpu_libraries ${RAP_HIP_LIBRARY} stdc++)
target_link_libraries(rapamg_gpu_runtime INTERFACE ${RAP_HIP_LIBRARY})

# Compiles the files in the RAP_HIP_SOURCES property of `target`, before it. Sets `result` to the
# objects, which targets of the calling folder can take as sources.
function(rap_compile_hip_sources target result)
  separate_arguments(flags UNIX_COMMAND "${RAP_HIP_FLAGS}")
  list(TRANSFORM RAP_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE offload)
  # Clang searches ROCm's headers last, after any HIP of the distribution's, so they are named here.
  # The compiler's own folders must keep their place, or #include_next fails in the C++ library.
  set(folders ${RAP_HIP_INCLUDE_DIR} ${RAP_ROCPRIM_INCLUDE_DIR})
  list(REMOVE_ITEM folders /usr/include /usr/local/include)
  list(TRANSFORM folders PREPEND -isystem)
  # A kernel file need not use every function of the headers that it includes, and __ffs and
  # __popc are unsigned in HIP but signed in CUDA.
  list(APPEND flags ${offload} -std=c++17 -fPIC -fvisibility=hidden -ffp-contract=off
    ${rap_warnings} -Wno-unused-function -Wno-sign-conversion -Wno-unused-command-line-argument
    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src ${folders})
  get_target_property(sources ${target} RAP_HIP_SOURCES)
  set(objects "")
  foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    add_custom_command(OUTPUT ${source}.o DEPENDS ${source} DEPFILE ${source}.d
      COMMAND ${CMAKE_COMMAND} -E env HIP_PLATFORM=amd
        ${RAP_HIPCC} ${flags} -MD -MF ${source}.d -c ${source} -o ${source}.o
      COMMENT "Building HIP object ${name}.o" VERBATIM)
    list(APPEND objects ${source}.o)
  endforeach()
  add_custom_target(${target}_hip DEPENDS ${objects})
  add_dependencies(${target} ${target}_hip)
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
