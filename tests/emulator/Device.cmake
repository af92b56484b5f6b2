# The emulated device. It is a library of its own so that tests can allocate device memory too.
set(folder ${CMAKE_CURRENT_LIST_DIR})
add_library(rapamg_emulator SHARED
  ${folder}/fiber.cpp ${folder}/memory.cpp ${folder}/pools.cpp ${folder}/runtime.cpp
  ${folder}/scheduler.cpp)
target_include_directories(rapamg_emulator PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(rapamg_emulator PRIVATE -O2 -fno-semantic-interposition -ftls-model=initial-exec)
# Every collective passes through these two, so they are not instrumented.
set_source_files_properties(${folder}/fiber.cpp ${folder}/scheduler.cpp
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
