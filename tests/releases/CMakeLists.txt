# scripts/releases builds this on each release's headers. Here it is only held to today's warnings.
add_library(release_files OBJECT files.c)
target_link_libraries(release_files PRIVATE rapamg::rapamg)
