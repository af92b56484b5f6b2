# The environment of tests that use MPI. Open MPI stays on this machine, and runs in a container
# with one core and only root. It leaks memory of its own, which LeakSanitizer would report.
set(rap_mpi_environment
  OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_oob_tcp_if_include=lo
  OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl_vader_single_copy_mechanism=none
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMP_WAIT_POLICY=passive LSAN_OPTIONS=detect_leaks=0)
