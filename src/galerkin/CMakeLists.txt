target_sources(rapamg_objects PRIVATE driver.c public.c)
