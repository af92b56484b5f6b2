# Compiles a kernel file once for each back end and type, through generated one-line sources, and
# generates the array in which drivers look its tables up.

# In the order of rap_value_type and rap_index_type.
set(rap_value_names d s z c)
set(rap_index_names 32 mixed 64)
set(rap_defines_d "RAP_REAL_BITS 64" "RAP_COMPLEX 0")
set(rap_defines_s "RAP_REAL_BITS 32" "RAP_COMPLEX 0")
set(rap_defines_z "RAP_REAL_BITS 64" "RAP_COMPLEX 1")
set(rap_defines_c "RAP_REAL_BITS 32" "RAP_COMPLEX 1")
set(rap_defines_32 "RAP_OFFSET_BITS 32" "RAP_COLUMN_BITS 32")
set(rap_defines_mixed "RAP_OFFSET_BITS 64" "RAP_COLUMN_BITS 32")
set(rap_defines_64 "RAP_OFFSET_BITS 64" "RAP_COLUMN_BITS 64")

if(NOT "${RAP_TYPES};" MATCHES "^(all;|([dszc]_(32|mixed|64);)+)$")
  message(FATAL_ERROR "RAP_TYPES is \"${RAP_TYPES}\"; it must be all, or a list of types such as "
    "d_32;z_64, each a value (d, s, z or c) and an index width (32, mixed or 64)")
endif()

# Adds generated/<name> to the target: the remaining arguments as #defines, then `source`.
function(rap_add_generated_source target name source)
  list(TRANSFORM ARGN PREPEND "#define ")
  list(JOIN ARGN "\n" defines)
  set(path ${PROJECT_BINARY_DIR}/generated/${name})
  file(CONFIGURE OUTPUT ${path} CONTENT "${defines}\n#include \"${source}\"\n" @ONLY)
  if(name MATCHES "[.]hip$")
    set_property(TARGET ${target} APPEND PROPERTY RAP_HIP_SOURCES ${path})
  else()
    target_sources(${target} PRIVATE ${path})
  endif()
endfunction()

# Sets `result` to the initialiser for one back end and value type (none for a pattern table), and
# appends to `declarations`.
function(rap_add_kernel_row target table source backend value result)
  set(extension c)
  if(backend STREQUAL "gpu")
    set(extension ${RAP_GPU_EXTENSION})
  endif()
  set(row "")
  foreach(index IN LISTS rap_index_names)
    if(extension AND "${RAP_TYPES};" MATCHES "^all;|${value}_${index};")
      set(name ${table}_${backend}${value}_${index})
      if(value)
        set(name ${table}_${backend}_${value}_${index})
      endif()
      rap_add_generated_source(${target} ${name}.${extension} ${source}
        "RAP_TABLE_NAME rap_${name}" ${rap_defines_${value}} ${rap_defines_${index}})
      string(APPEND declarations "extern const rap_${table}_kernels rap_${name};\n")
      string(APPEND row "&rap_${name}, ")
    else()
      string(APPEND row "NULL, ")
    endif()
  endforeach()
  set(${result} "{${row}}" PARENT_SCOPE)
  set(declarations "${declarations}" PARENT_SCOPE)
endfunction()

# `kind` is pattern (one table for each index type) or value (one for each of the twelve types).
# <layer>/kernels.h declares rap_<name>_<kind>_kernels and rap_<name>_<kind>_tables, where <name> is
# the last part of the folder <layer>.
function(rap_add_kernels target layer kind source)
  cmake_path(GET layer FILENAME name)
  set(table ${name}_${kind})
  set(declarations "")
  set(rows "")
  foreach(backend cpu gpu)
    if(kind STREQUAL "pattern")
      set(bounds "[RAP_INDEX_TYPES]")
      rap_add_kernel_row(${target} ${table} ${source} ${backend} "" row)
      string(APPEND rows "${row},\n")
    else()
      set(bounds "[RAP_VALUE_TYPES][RAP_INDEX_TYPES]")
      string(APPEND rows "{\n")
      foreach(value IN LISTS rap_value_names)
        rap_add_kernel_row(${target} ${table} ${source} ${backend} ${value} row)
        string(APPEND rows "${row},\n")
      endforeach()
      string(APPEND rows "},\n")
    endif()
  endforeach()
  set(path ${PROJECT_BINARY_DIR}/generated/${table}_tables.c)
  file(CONFIGURE OUTPUT ${path} @ONLY CONTENT "#include \"${layer}/kernels.h\"
${declarations}const rap_${table}_kernels *const rap_${table}_tables[2]${bounds} = {\n${rows}};\n")
  target_sources(${target} PRIVATE ${path})
endfunction()
