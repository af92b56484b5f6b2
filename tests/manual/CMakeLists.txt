# rap_extract_code(<page> <file>) writes the page's C blocks to the file, in order.
function(rap_extract_code page file)
  add_custom_command(OUTPUT ${file} DEPENDS ${PROJECT_SOURCE_DIR}/${page} VERBATIM
    COMMAND sed -n -e "/^```c$/,/^```$/!d" -e "/^```/d" -e "w ${file}" ${PROJECT_SOURCE_DIR}/${page})
endfunction()

rap_extract_code(README.md readme_code.inc)
rap_extract_code(docs/tutorial.md tutorial.c)
add_custom_target(manual_code DEPENDS readme_code.inc tutorial.c)

add_executable(manual_readme readme.c)
target_include_directories(manual_readme PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(manual_tutorial tutorial.c)

foreach(page readme tutorial)
  add_dependencies(manual_${page} manual_code)
  target_link_libraries(manual_${page} PRIVATE rapamg::rapamg m)
  add_test(NAME manual.${page} COMMAND manual_${page})
  set_tests_properties(manual.${page} PROPERTIES LABELS "cpu;manual"
    ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
# The value of a dense direct solve.
set_tests_properties(manual.tutorial PROPERTIES PASS_REGULAR_EXPRESSION "step 9: .* at 0[.]352")
