rap_add_test(large SOURCES products.c LABELS large)
