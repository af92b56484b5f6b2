target_sources(rapamg_objects PRIVATE
  advice.c amg.c apply.c columns.c prepare.c prolongator.c solve.c)
