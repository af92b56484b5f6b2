# The shared library does not export its parts, so all of the static one is linked in.
rap_add_test(parts CPU_ONLY SOURCES test_parts.c LIBRARIES -Wl,--whole-archive
  $<TARGET_FILE:rapamg_static> -Wl,--no-whole-archive rapamg::rapamg_static)
target_include_directories(test_parts PRIVATE ${PROJECT_SOURCE_DIR}/src)
