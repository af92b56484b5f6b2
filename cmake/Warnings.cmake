# Warnings and sanitizers, for everything that this project compiles.

set(rap_warnings -Wall -Wextra -Wshadow -Wconversion -Wvla -Wformat=2)
if(RAP_WERROR)
  list(APPEND rap_warnings -Werror)
endif()
# C++ goes without -Wpedantic because the kernel tables use C's designated initialisers.
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${rap_warnings}>"
  "$<$<COMPILE_LANGUAGE:C>:-Wpedantic;-Wstrict-prototypes;-Wmissing-prototypes>")

if(RAP_SANITIZE)
  set(flags -fsanitize=${RAP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  # Instrumented loops cannot be vectorised, whatever `omp simd` asks.
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed>)
  add_link_options(-fsanitize=${RAP_SANITIZE})
endif()
