! rapamg for Fortran 2008. Compile this file with your program and link librapamg.
! The C headers describe every call, and docs/fortran.md what is particular to Fortran.
!
! Do not edit: fortran/generator makes this file from the C headers.

! Apart from the rest, so that a handle can be used under two names.
module rapamg_handles
    use, intrinsic :: iso_c_binding, only: c_null_ptr, c_ptr
    implicit none

    type, bind(c) :: rap_context
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_dense
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_matrix
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_amg
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_assembly
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_csrgemm_info
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_galerkin
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_file
        type(c_ptr) :: address = c_null_ptr
    end type

    type, bind(c) :: rap_spmm_info
        type(c_ptr) :: address = c_null_ptr
    end type
end module rapamg_handles

module rapamg
    use, intrinsic :: iso_c_binding
    use rapamg_handles
    use rapamg_handles, only: rap_dense, rap_vector => rap_dense
    implicit none

    ! The struct sizes below are for 64 bits. Elsewhere this kind does not exist.
    integer(merge(c_int, -1, bit_size(0_c_intptr_t) == 64)), parameter, private :: needs_64_bits = 0

    ! rap_status
    integer(c_int), parameter :: RAP_SUCCESS = 0
    integer(c_int), parameter :: RAP_ERROR_NULL_HANDLE = 1
    integer(c_int), parameter :: RAP_ERROR_NULL_POINTER = 2
    integer(c_int), parameter :: RAP_ERROR_INVALID_SIZE = 3
    integer(c_int), parameter :: RAP_ERROR_INVALID_ENUM = 4
    integer(c_int), parameter :: RAP_ERROR_INVALID_ARGUMENT = 5
    integer(c_int), parameter :: RAP_ERROR_INVALID_STRUCTURE = 6
    integer(c_int), parameter :: RAP_ERROR_SHAPE_MISMATCH = 7
    integer(c_int), parameter :: RAP_ERROR_TYPE_MISMATCH = 8
    integer(c_int), parameter :: RAP_ERROR_MEMORY_MISMATCH = 9
    integer(c_int), parameter :: RAP_ERROR_PATTERN_MISMATCH = 10
    integer(c_int), parameter :: RAP_ERROR_STAGE_ORDER = 11
    integer(c_int), parameter :: RAP_ERROR_OVERFLOW = 12
    integer(c_int), parameter :: RAP_ERROR_OUT_OF_MEMORY = 13
    integer(c_int), parameter :: RAP_ERROR_NO_DEVICE = 14
    integer(c_int), parameter :: RAP_ERROR_DEVICE = 15
    integer(c_int), parameter :: RAP_ERROR_UNSUPPORTED = 16
    integer(c_int), parameter :: RAP_ERROR_FILE = 17
    integer(c_int), parameter :: RAP_ERROR_FORMAT = 18
    integer(c_int), parameter :: RAP_ERROR_ZERO_DIAGONAL = 19
    integer(c_int), parameter :: RAP_ERROR_NOT_FINITE = 20
    integer(c_int), parameter :: RAP_ERROR_INDEFINITE = 21
    integer(c_int), parameter :: RAP_ERROR_NOT_CONVERGED = 22
    integer(c_int), parameter :: RAP_ERROR_CALLBACK = 23
    integer(c_int), parameter :: RAP_ERROR_TRANSPORT = 24

    ! rap_value_type
    integer(c_int), parameter :: RAP_VALUE_DOUBLE = 0
    integer(c_int), parameter :: RAP_VALUE_FLOAT = 1
    integer(c_int), parameter :: RAP_VALUE_COMPLEX_DOUBLE = 2
    integer(c_int), parameter :: RAP_VALUE_COMPLEX_FLOAT = 3

    ! rap_index_type
    integer(c_int), parameter :: RAP_INDEX_32 = 0
    integer(c_int), parameter :: RAP_INDEX_MIXED = 1
    integer(c_int), parameter :: RAP_INDEX_64 = 2

    ! rap_memory
    integer(c_int), parameter :: RAP_MEMORY_HOST = 0
    integer(c_int), parameter :: RAP_MEMORY_DEVICE = 1

    ! rap_op
    integer(c_int), parameter :: RAP_OP_NONE = 0
    integer(c_int), parameter :: RAP_OP_TRANSPOSE = 1
    integer(c_int), parameter :: RAP_OP_CONJUGATE_TRANSPOSE = 2

    ! rap_backend
    integer(c_int), parameter :: RAP_BACKEND_AUTO = 0
    integer(c_int), parameter :: RAP_BACKEND_CPU = 1
    integer(c_int), parameter :: RAP_BACKEND_GPU = 2

    ! rap_device_choice
    integer(c_int), parameter :: RAP_DEVICE_CURRENT = 0
    integer(c_int), parameter :: RAP_DEVICE_BY_RANK = 1

    ! rap_log_level
    integer(c_int), parameter :: RAP_LOG_ERROR = 0
    integer(c_int), parameter :: RAP_LOG_INFO = 1
    integer(c_int), parameter :: RAP_LOG_PROGRESS = 2
    integer(c_int), parameter :: RAP_LOG_TRACE = 3

    ! rap_layout
    integer(c_int), parameter :: RAP_LAYOUT_COLUMN_MAJOR = 0
    integer(c_int), parameter :: RAP_LAYOUT_ROW_MAJOR = 1

    ! rap_method
    integer(c_int), parameter :: RAP_METHOD_AUTO = 0
    integer(c_int), parameter :: RAP_METHOD_CLASSICAL = 1
    integer(c_int), parameter :: RAP_METHOD_AGGREGATION = 2
    integer(c_int), parameter :: RAP_METHOD_PLAIN_AGGREGATION = 3
    integer(c_int), parameter :: RAP_METHOD_AIR = 4
    integer(c_int), parameter :: RAP_METHOD_SCHUR = 5
    integer(c_int), parameter :: RAP_METHOD_CPR = 6
    integer(c_int), parameter :: RAP_METHOD_AMS = 7
    integer(c_int), parameter :: RAP_METHOD_NODAL = 8

    ! rap_schur_approximation
    integer(c_int), parameter :: RAP_SCHUR_AUTO = 0
    integer(c_int), parameter :: RAP_SCHUR_DIAGONAL = 1
    integer(c_int), parameter :: RAP_SCHUR_FIXED_STRESS = 2
    integer(c_int), parameter :: RAP_SCHUR_SIMPLE = 3
    integer(c_int), parameter :: RAP_SCHUR_CAHOUET_CHABARD = 4
    integer(c_int), parameter :: RAP_SCHUR_COMMUTATOR = 5
    integer(c_int), parameter :: RAP_SCHUR_GIVEN = 6

    ! rap_part
    integer(c_int), parameter :: RAP_PART_WHOLE = 0
    integer(c_int), parameter :: RAP_PART_FIRST_FIELD = 1
    integer(c_int), parameter :: RAP_PART_SCHUR = 2
    integer(c_int), parameter :: RAP_PART_PRESSURE = 3
    integer(c_int), parameter :: RAP_PART_GRADIENT = 4
    integer(c_int), parameter :: RAP_PART_VECTOR_X = 5
    integer(c_int), parameter :: RAP_PART_VECTOR_Y = 6
    integer(c_int), parameter :: RAP_PART_VECTOR_Z = 7

    ! rap_smoother
    integer(c_int), parameter :: RAP_SMOOTHER_AUTO = 0
    integer(c_int), parameter :: RAP_SMOOTHER_L1_JACOBI = 1
    integer(c_int), parameter :: RAP_SMOOTHER_CHEBYSHEV = 2
    integer(c_int), parameter :: RAP_SMOOTHER_GAUSS_SEIDEL = 3
    integer(c_int), parameter :: RAP_SMOOTHER_FC_JACOBI = 4
    integer(c_int), parameter :: RAP_SMOOTHER_FSAI = 5

    ! rap_cycle
    integer(c_int), parameter :: RAP_CYCLE_V = 0
    integer(c_int), parameter :: RAP_CYCLE_W = 1
    integer(c_int), parameter :: RAP_CYCLE_F = 2

    ! rap_mixed_precision
    integer(c_int), parameter :: RAP_MIXED_AUTO = 0
    integer(c_int), parameter :: RAP_MIXED_ON = 1
    integer(c_int), parameter :: RAP_MIXED_OFF = 2
    integer(c_int), parameter :: RAP_MIXED_SHORT = 3

    ! rap_reuse
    integer(c_int), parameter :: RAP_REUSE_GALERKIN = 0
    integer(c_int), parameter :: RAP_REUSE_WEIGHTS = 1
    integer(c_int), parameter :: RAP_REUSE_REBUILD = 2
    integer(c_int), parameter :: RAP_REUSE_AUTO = 3

    ! rap_note
    integer(c_int), parameter :: RAP_NOTE_REBUILD_DUE = 1
    integer(c_int), parameter :: RAP_NOTE_UNSMOOTHED_P = 2
    integer(c_int), parameter :: RAP_NOTE_LEAN_P = 4
    integer(c_int), parameter :: RAP_NOTE_SMOOTHED_LAST_LEVEL = 8
    integer(c_int), parameter :: RAP_NOTE_MILD_SMOOTHER = 16
    integer(c_int), parameter :: RAP_NOTE_FEWER_VISITS = 32
    integer(c_int), parameter :: RAP_NOTE_ZERO_ROWS = 64
    integer(c_int), parameter :: RAP_NOTE_SCALED = 128
    integer(c_int), parameter :: RAP_NOTE_REORDERED = 256
    integer(c_int), parameter :: RAP_NOTE_HOST_SOLVE = 512
    integer(c_int), parameter :: RAP_NOTE_NO_FSAI = 1024

    ! rap_format
    integer(c_int), parameter :: RAP_FORMAT_AUTO = 0
    integer(c_int), parameter :: RAP_FORMAT_MATRIX_MARKET = 1
    integer(c_int), parameter :: RAP_FORMAT_CSR_TEXT = 2
    integer(c_int), parameter :: RAP_FORMAT_PETSC = 3
    integer(c_int), parameter :: RAP_FORMAT_PETSC_REAL = 4
    integer(c_int), parameter :: RAP_FORMAT_PETSC_COMPLEX = 5

    ! rap_krylov
    integer(c_int), parameter :: RAP_KRYLOV_AUTO = 0
    integer(c_int), parameter :: RAP_KRYLOV_CG = 1
    integer(c_int), parameter :: RAP_KRYLOV_GMRES = 2
    integer(c_int), parameter :: RAP_KRYLOV_BICGSTAB = 3
    integer(c_int), parameter :: RAP_KRYLOV_NONE = 4

    ! rap_stop
    integer(c_int), parameter :: RAP_STOP_CONVERGED = 0
    integer(c_int), parameter :: RAP_STOP_MAX_ITERATIONS = 1
    integer(c_int), parameter :: RAP_STOP_STAGNATED = 2
    integer(c_int), parameter :: RAP_STOP_DIVERGED = 3
    integer(c_int), parameter :: RAP_STOP_BREAKDOWN = 4
    integer(c_int), parameter :: RAP_STOP_INDEFINITE = 5
    integer(c_int), parameter :: RAP_STOP_MONITOR = 6
    integer(c_int), parameter :: RAP_STOP_INCONSISTENT = 7

    ! rap_residual_norm
    integer(c_int), parameter :: RAP_NORM_AUTO = 0
    integer(c_int), parameter :: RAP_NORM_PLAIN = 1
    integer(c_int), parameter :: RAP_NORM_SCALED = 2
    integer(c_int), parameter :: RAP_NORM_PRECONDITIONED = 3
    integer(c_int), parameter :: RAP_NORM_L1 = 4

    ! rap_baseline
    integer(c_int), parameter :: RAP_BASELINE_RIGHT_SIDE = 0
    integer(c_int), parameter :: RAP_BASELINE_FIRST_RESIDUAL = 1

    ! macros
    integer(c_int), parameter :: RAP_NONE = -1
    integer(c_int), parameter :: RAP_VERSION_MAJOR = 0
    integer(c_int), parameter :: RAP_VERSION_MINOR = 3
    integer(c_int), parameter :: RAP_VERSION_PATCH = 0

    type, bind(c) :: rap_context_options
        integer(c_size_t) :: struct_size = 80
        integer(c_int) :: backend = 0
        integer(c_int32_t) :: threads = 0
        type(c_ptr) :: stream = c_null_ptr
        type(c_funptr) :: allocate = c_null_funptr
        type(c_funptr) :: release = c_null_funptr
        type(c_ptr) :: allocator_user = c_null_ptr
        type(c_funptr) :: log = c_null_funptr
        type(c_ptr) :: log_user = c_null_ptr
        integer(c_int) :: log_level = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int) :: device = 0
        integer(c_int) :: message_memory = 0
    end type

    type, bind(c) :: rap_context_report
        integer(c_size_t) :: struct_size = 96
        integer(c_int) :: backend = 0
        integer(c_int32_t) :: threads = 0
        integer(c_int) :: memory = 0
        integer(c_int32_t) :: reserved = 0
        type(c_ptr) :: device_name = c_null_ptr
        integer(c_int64_t) :: bytes = 0
        integer(c_int64_t) :: peak_bytes = 0
        integer(c_int64_t) :: allocations = 0
        integer(c_int64_t) :: symbolic_passes = 0
        integer(c_int32_t) :: rank = 0
        integer(c_int32_t) :: ranks = 0
        integer(c_int64_t) :: messages = 0
        integer(c_int64_t) :: message_bytes = 0
        integer(c_int64_t) :: reductions = 0
    end type

    type, bind(c) :: rap_array
        integer(c_size_t) :: struct_size = 56
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: leading_dimension = 0
        type(c_ptr) :: values = c_null_ptr
        integer(c_int) :: value_type = 0
        integer(c_int) :: layout = 0
        integer(c_int) :: memory = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: rap_csr
        integer(c_size_t) :: struct_size = 72
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: nnz = 0
        type(c_ptr) :: row_offsets = c_null_ptr
        type(c_ptr) :: columns = c_null_ptr
        type(c_ptr) :: values = c_null_ptr
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int) :: memory = 0
        integer(c_int32_t) :: base = 0
    end type

    type, bind(c) :: rap_amg_options
        integer(c_size_t) :: struct_size = 176
        integer(c_int) :: method = 0
        integer(c_int) :: smoother = 0
        integer(c_int) :: cycle = 0
        integer(c_int32_t) :: sweeps = 0
        integer(c_int32_t) :: max_levels = 0
        integer(c_int32_t) :: coarse_rows = 0
        real(c_double) :: strength_threshold = 0
        real(c_double) :: max_row_sum = 0
        integer(c_int32_t) :: interpolation_entries = 0
        integer(c_int32_t) :: block_size = 0
        type(rap_dense) :: near_nullspace = rap_dense()
        type(c_ptr) :: prolongators = c_null_ptr
        integer(c_int64_t) :: prolongator_count = 0
        integer(c_int64_t) :: plan_budget = 0
        integer(c_int64_t) :: rank_rows = 0
        integer(c_int32_t) :: aggressive_levels = 0
        integer(c_int) :: mixed_precision = 0
        type(c_ptr) :: row_kinds = c_null_ptr
        integer(c_int) :: schur_approximation = 0
        integer(c_int32_t) :: reserved = 0
        type(rap_matrix) :: schur_matrix = rap_matrix()
        type(rap_vector) :: pressure_weights = rap_vector()
        type(rap_matrix) :: gradient = rap_matrix()
        type(rap_dense) :: vertex_coordinates = rap_dense()
        type(c_ptr) :: edge_interpolations = c_null_ptr
        integer(c_int64_t) :: edge_interpolation_count = 0
        real(c_double) :: max_drift = 0
    end type

    type, bind(c) :: rap_amg_report
        integer(c_size_t) :: struct_size = 128
        integer(c_int32_t) :: levels = 0
        integer(c_int) :: method = 0
        integer(c_int) :: smoother = 0
        integer(c_int) :: reuse = 0
        real(c_double) :: operator_complexity = 0
        real(c_double) :: grid_complexity = 0
        integer(c_int64_t) :: bytes = 0
        integer(c_int64_t) :: schedule_bytes = 0
        real(c_double) :: coarsening_seconds = 0
        real(c_double) :: interpolation_seconds = 0
        real(c_double) :: symbolic_seconds = 0
        real(c_double) :: numeric_seconds = 0
        real(c_double) :: smoother_seconds = 0
        real(c_double) :: coarsest_seconds = 0
        integer(c_int32_t) :: notes = 0
        integer(c_int32_t) :: reserved = 0
        integer(c_int64_t) :: coarse_lag = 0
        integer(c_int32_t) :: parts = 0
        integer(c_int) :: schur_approximation = 0
    end type

    type, bind(c) :: rap_level_report
        integer(c_size_t) :: struct_size = 152
        type(rap_matrix) :: a = rap_matrix()
        type(rap_matrix) :: p = rap_matrix()
        type(rap_matrix) :: r = rap_matrix()
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: nnz = 0
        integer(c_int64_t) :: products = 0
        integer(c_int64_t) :: bytes = 0
        integer(c_int32_t) :: notes = 0
        integer(c_int32_t) :: is_low_order = 0
        integer(c_int64_t) :: ranks = 0
        integer(c_int64_t) :: vector_messages = 0
        integer(c_int64_t) :: vector_bytes = 0
        integer(c_int64_t) :: matrix_messages = 0
        integer(c_int64_t) :: matrix_bytes = 0
        integer(c_int32_t) :: is_aggressive = 0
        integer(c_int32_t) :: is_mixed = 0
        integer(c_int32_t) :: sweeps = 0
        integer(c_int32_t) :: interpolation_entries = 0
        real(c_double) :: correction_weight = 0
        integer(c_int) :: part = 0
        integer(c_int32_t) :: level_in_part = 0
        integer(c_int64_t) :: entry_bits = 0
    end type

    type, bind(c) :: rap_triplets
        integer(c_size_t) :: struct_size = 72
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: count = 0
        type(c_ptr) :: row_indices = c_null_ptr
        type(c_ptr) :: column_indices = c_null_ptr
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int) :: index_memory = 0
        integer(c_int) :: value_memory = 0
        integer(c_int32_t) :: base = 0
        integer(c_int32_t) :: wide_indices = 0
    end type

    type, bind(c) :: rap_bsr
        integer(c_size_t) :: struct_size = 88
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: nnz = 0
        type(c_ptr) :: row_offsets = c_null_ptr
        type(c_ptr) :: columns = c_null_ptr
        type(c_ptr) :: values = c_null_ptr
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int) :: memory = 0
        integer(c_int32_t) :: base = 0
        integer(c_int32_t) :: block_height = 0
        integer(c_int32_t) :: block_width = 0
        integer(c_int) :: block_layout = 0
        integer(c_int32_t) :: wide_columns = 0
    end type

    type, bind(c) :: rap_csrgemm_terms
        integer(c_size_t) :: struct_size = 64
        type(c_ptr) :: alpha = c_null_ptr
        type(rap_matrix) :: a = rap_matrix()
        type(rap_matrix) :: b = rap_matrix()
        type(c_ptr) :: beta = c_null_ptr
        type(rap_matrix) :: d = rap_matrix()
        integer(c_int) :: op_a = 0
        integer(c_int) :: op_b = 0
        integer(c_int) :: scalar_memory = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: rap_csrgemm_options
        integer(c_size_t) :: struct_size = 16
        integer(c_int64_t) :: plan_budget = 0
    end type

    type, bind(c) :: rap_csrgemm_report
        integer(c_size_t) :: struct_size = 40
        integer(c_int64_t) :: products = 0
        integer(c_int64_t) :: nnz = 0
        integer(c_int64_t) :: plan_bytes = 0
        integer(c_int64_t) :: schedule_bytes = 0
    end type

    type, bind(c) :: rap_file_options
        integer(c_size_t) :: struct_size = 24
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int64_t) :: cols = 0
    end type

    type, bind(c) :: rap_file_report
        integer(c_size_t) :: struct_size = 16
        integer(c_int) :: format = 0
        integer(c_int32_t) :: is_complex = 0
    end type

    type, bind(c) :: rap_compare_options
        integer(c_size_t) :: struct_size = 24
        real(c_double) :: absolute_tolerance = 0
        real(c_double) :: relative_tolerance = 0
    end type

    type, bind(c) :: rap_compare_report
        integer(c_size_t) :: struct_size = 320
        integer(c_int64_t) :: differences = 0
        integer(c_int64_t) :: row = 0
        integer(c_int64_t) :: col = 0
        real(c_double) :: a(2) = 0
        real(c_double) :: b(2) = 0
        character(kind=c_char) :: description(256) = c_null_char
    end type

    type, bind(c) :: rap_problem_options
        integer(c_size_t) :: struct_size = 24
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int64_t) :: group_rows = 0
    end type

    type, bind(c) :: rap_problem_report
        integer(c_size_t) :: struct_size = 32
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int32_t) :: block_size = 0
        integer(c_int32_t) :: dimensions = 0
    end type

    type, bind(c) :: rap_rows
        integer(c_size_t) :: struct_size = 80
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: nnz = 0
        type(c_ptr) :: row_offsets = c_null_ptr
        type(c_ptr) :: columns = c_null_ptr
        type(c_ptr) :: values = c_null_ptr
        integer(c_int) :: value_type = 0
        integer(c_int) :: index_type = 0
        integer(c_int) :: memory = 0
        integer(c_int32_t) :: base = 0
        integer(c_int32_t) :: wide_columns = 0
        integer(c_int32_t) :: reserved = 0
    end type

    type, bind(c) :: rap_rows_report
        integer(c_size_t) :: struct_size = 64
        integer(c_int64_t) :: rows = 0
        integer(c_int64_t) :: cols = 0
        integer(c_int64_t) :: nnz = 0
        integer(c_int64_t) :: first_row = 0
        integer(c_int64_t) :: first_col = 0
        integer(c_int64_t) :: global_rows = 0
        integer(c_int64_t) :: global_cols = 0
    end type

    type, bind(c) :: rap_solve_options
        integer(c_size_t) :: struct_size = 144
        integer(c_int) :: krylov = 0
        integer(c_int32_t) :: use_initial_guess = 0
        real(c_double) :: tolerance = 0
        real(c_double) :: absolute_tolerance = 0
        integer(c_int64_t) :: max_iterations = 0
        integer(c_int64_t) :: restart = 0
        type(c_funptr) :: monitor = c_null_funptr
        type(c_ptr) :: monitor_user = c_null_ptr
        integer(c_int) :: norm = 0
        integer(c_int) :: relative_to = 0
        type(rap_dense) :: null_space = rap_dense()
        integer(c_int32_t) :: constant_null_space = 0
        integer(c_int32_t) :: reserved = 0
        type(rap_matrix) :: matrix = rap_matrix()
        type(c_funptr) :: function = c_null_funptr
        type(c_ptr) :: function_user = c_null_ptr
        integer(c_int) :: function_memory = 0
        integer(c_int) :: op = 0
        type(c_funptr) :: column_monitor = c_null_funptr
        integer(c_int64_t) :: guess_history = 0
        integer(c_int64_t) :: min_iterations = 0
    end type

    type, bind(c) :: rap_solve_report
        integer(c_size_t) :: struct_size = 104
        integer(c_int) :: stop = 0
        integer(c_int) :: krylov = 0
        integer(c_int64_t) :: iterations = 0
        real(c_double) :: residual = 0
        real(c_double) :: seconds = 0
        real(c_double) :: scaled_residual = 0
        real(c_double) :: tested_residual = 0
        real(c_double) :: removed_share = 0
        type(c_ptr) :: advice = c_null_ptr
        real(c_double) :: estimated_error = 0
        integer(c_int64_t) :: guess_solutions = 0
        real(c_double) :: guess_reduction = 0
        real(c_double) :: saved_iterations = 0
    end type

    type, bind(c) :: rap_spmm_terms
        integer(c_size_t) :: struct_size = 56
        type(c_ptr) :: alpha = c_null_ptr
        type(rap_matrix) :: a = rap_matrix()
        type(rap_dense) :: b = rap_dense()
        type(c_ptr) :: beta = c_null_ptr
        integer(c_int) :: op_a = 0
        integer(c_int) :: op_b = 0
        integer(c_int) :: scalar_memory = 0
        integer(c_int32_t) :: reserved = 0
    end type

    abstract interface
        subroutine rap_log_fn(user, level, message) bind(c)
            import
            type(c_ptr), value :: user
            integer(c_int), value :: level
            character(kind=c_char), intent(in) :: message(*)
        end subroutine

        function rap_allocate_fn(user, bytes, memory) bind(c)
            import
            type(c_ptr), value :: user
            integer(c_size_t), value :: bytes
            integer(c_int), value :: memory
            type(c_ptr) :: rap_allocate_fn
        end function

        subroutine rap_release_fn(user, block, bytes, memory) bind(c)
            import
            type(c_ptr), value :: user
            type(c_ptr), value :: block
            integer(c_size_t), value :: bytes
            integer(c_int), value :: memory
        end subroutine

        function rap_monitor_fn(user, iteration, residual) bind(c)
            import
            type(c_ptr), value :: user
            integer(c_int64_t), value :: iteration
            real(c_double), value :: residual
            integer(c_int) :: rap_monitor_fn
        end function

        function rap_column_monitor_fn(user, column, iteration, residual) bind(c)
            import
            type(c_ptr), value :: user
            integer(c_int64_t), value :: column
            integer(c_int64_t), value :: iteration
            real(c_double), value :: residual
            integer(c_int) :: rap_column_monitor_fn
        end function

        function rap_operator_fn(user, x, y) bind(c)
            import
            type(c_ptr), value :: user
            type(c_ptr), value :: x
            type(c_ptr), value :: y
            integer(c_int) :: rap_operator_fn
        end function
    end interface

    interface
        function rap_value_size(type) bind(c)
            import
            integer(c_int), value :: type
            integer(c_size_t) :: rap_value_size
        end function

        function rap_offset_size(type) bind(c)
            import
            integer(c_int), value :: type
            integer(c_size_t) :: rap_offset_size
        end function

        function rap_column_size(type) bind(c)
            import
            integer(c_int), value :: type
            integer(c_size_t) :: rap_column_size
        end function

        function rap_context_create(backend, ctx) bind(c)
            import
            integer(c_int), value :: backend
            type(rap_context), intent(out) :: ctx
            integer(c_int) :: rap_context_create
        end function

        function rap_context_create_with(options, ctx) bind(c)
            import
            type(rap_context_options), intent(in), target :: options
            type(rap_context), intent(out) :: ctx
            integer(c_int) :: rap_context_create_with
        end function

        subroutine rap_context_destroy(ctx) bind(c)
            import
            type(rap_context), value :: ctx
        end subroutine

        function rap_context_get_report(ctx, report) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_context_report), intent(inout), target :: report
            integer(c_int) :: rap_context_get_report
        end function

        function rap_context_synchronize(ctx) bind(c)
            import
            type(rap_context), value :: ctx
            integer(c_int) :: rap_context_synchronize
        end function

        function rap_dense_wrap(ctx, array, dense) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_array), intent(in), target :: array
            type(rap_dense), intent(out) :: dense
            integer(c_int) :: rap_dense_wrap
        end function

        function rap_dense_copy(ctx, array, dense) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_array), intent(in), target :: array
            type(rap_dense), intent(out) :: dense
            integer(c_int) :: rap_dense_copy
        end function

        subroutine rap_dense_destroy(dense) bind(c)
            import
            type(rap_dense), value :: dense
        end subroutine

        function rap_dense_get_array(dense, array) bind(c)
            import
            type(rap_dense), value :: dense
            type(rap_array), intent(inout), target :: array
            integer(c_int) :: rap_dense_get_array
        end function

        function rap_dense_get_values(dense, values, memory) bind(c)
            import
            type(rap_dense), value :: dense
            type(c_ptr), value, target :: values
            integer(c_int), value :: memory
            integer(c_int) :: rap_dense_get_values
        end function

        function rap_dense_set_values(dense, values, memory) bind(c)
            import
            type(rap_dense), value :: dense
            type(c_ptr), value, target :: values
            integer(c_int), value :: memory
            integer(c_int) :: rap_dense_set_values
        end function

        function rap_vector_wrap(ctx, type, length, values, memory, vector) bind(c)
            import
            type(rap_context), value :: ctx
            integer(c_int), value :: type
            integer(c_int64_t), value :: length
            type(c_ptr), value, target :: values
            integer(c_int), value :: memory
            type(rap_vector), intent(out) :: vector
            integer(c_int) :: rap_vector_wrap
        end function

        function rap_vector_create(ctx, type, length, vector) bind(c)
            import
            type(rap_context), value :: ctx
            integer(c_int), value :: type
            integer(c_int64_t), value :: length
            type(rap_vector), intent(out) :: vector
            integer(c_int) :: rap_vector_create
        end function

        subroutine rap_vector_destroy(vector) bind(c)
            import
            type(rap_vector), value :: vector
        end subroutine

        function rap_matrix_wrap(ctx, csr, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_csr), intent(in), target :: csr
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_wrap
        end function

        function rap_matrix_copy(ctx, csr, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_csr), intent(in), target :: csr
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_copy
        end function

        subroutine rap_matrix_destroy(matrix) bind(c)
            import
            type(rap_matrix), value :: matrix
        end subroutine

        function rap_matrix_get_csr(matrix, csr) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(rap_csr), intent(inout), target :: csr
            integer(c_int) :: rap_matrix_get_csr
        end function

        function rap_matrix_export(matrix, csr) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(rap_csr), intent(in), target :: csr
            integer(c_int) :: rap_matrix_export
        end function

        function rap_matrix_set_values(matrix, values, memory) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(c_ptr), value, target :: values
            integer(c_int), value :: memory
            integer(c_int) :: rap_matrix_set_values
        end function

        function rap_matrix_transpose(matrix, op, result) bind(c)
            import
            type(rap_matrix), value :: matrix
            integer(c_int), value :: op
            type(rap_matrix), intent(out) :: result
            integer(c_int) :: rap_matrix_transpose
        end function

        function rap_amg_setup(ctx, a, options, amg) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_matrix), value :: a
            type(rap_amg_options), intent(in), target :: options
            type(rap_amg), intent(out) :: amg
            integer(c_int) :: rap_amg_setup
        end function

        subroutine rap_amg_destroy(amg) bind(c)
            import
            type(rap_amg), value :: amg
        end subroutine

        function rap_amg_update(amg, a, reuse) bind(c)
            import
            type(rap_amg), value :: amg
            type(rap_matrix), value :: a
            integer(c_int), value :: reuse
            integer(c_int) :: rap_amg_update
        end function

        function rap_amg_apply(amg, r, z) bind(c)
            import
            type(rap_amg), value :: amg
            type(rap_vector), value :: r
            type(rap_vector), value :: z
            integer(c_int) :: rap_amg_apply
        end function

        function rap_amg_apply_many(amg, op, r, z) bind(c)
            import
            type(rap_amg), value :: amg
            integer(c_int), value :: op
            type(rap_dense), value :: r
            type(rap_dense), value :: z
            integer(c_int) :: rap_amg_apply_many
        end function

        function rap_amg_find_blind_spot(amg, factor) bind(c)
            import
            type(rap_amg), value :: amg
            real(c_double), intent(inout) :: factor
            integer(c_int) :: rap_amg_find_blind_spot
        end function

        function rap_amg_record_reduction(amg, iterations, reduction) bind(c)
            import
            type(rap_amg), value :: amg
            integer(c_int64_t), value :: iterations
            real(c_double), value :: reduction
            integer(c_int) :: rap_amg_record_reduction
        end function

        function rap_amg_record_solve(amg, iterations) bind(c)
            import
            type(rap_amg), value :: amg
            integer(c_int64_t), value :: iterations
            integer(c_int) :: rap_amg_record_solve
        end function

        function rap_amg_record_failure(amg) bind(c)
            import
            type(rap_amg), value :: amg
            integer(c_int) :: rap_amg_record_failure
        end function

        function rap_amg_get_report(amg, report) bind(c)
            import
            type(rap_amg), value :: amg
            type(rap_amg_report), intent(inout), target :: report
            integer(c_int) :: rap_amg_get_report
        end function

        function rap_amg_get_level(amg, level, report) bind(c)
            import
            type(rap_amg), value :: amg
            integer(c_int32_t), value :: level
            type(rap_level_report), intent(inout), target :: report
            integer(c_int) :: rap_amg_get_level
        end function

        function rap_classical_prolongator(a, is_coarse, options, p) bind(c)
            import
            type(rap_matrix), value :: a
            integer(c_int8_t), intent(in) :: is_coarse(*)
            type(rap_amg_options), intent(in), target :: options
            type(rap_matrix), intent(out) :: p
            integer(c_int) :: rap_classical_prolongator
        end function

        function rap_rigid_body_modes(coordinates, modes) bind(c)
            import
            type(rap_dense), value :: coordinates
            type(rap_dense), intent(out) :: modes
            integer(c_int) :: rap_rigid_body_modes
        end function

        function rap_rigid_body_modes_with_rotations(coordinates, modes) bind(c)
            import
            type(rap_dense), value :: coordinates
            type(rap_dense), intent(out) :: modes
            integer(c_int) :: rap_rigid_body_modes_with_rotations
        end function

        function rap_assembly_create(ctx, triplets, assembly) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_triplets), intent(in), target :: triplets
            type(rap_assembly), intent(out) :: assembly
            integer(c_int) :: rap_assembly_create
        end function

        subroutine rap_assembly_destroy(assembly) bind(c)
            import
            type(rap_assembly), value :: assembly
        end subroutine

        function rap_assembly_compute(assembly, values) bind(c)
            import
            type(rap_assembly), value :: assembly
            type(c_ptr), value, target :: values
            integer(c_int) :: rap_assembly_compute
        end function

        function rap_assembly_get_matrix(assembly, matrix) bind(c)
            import
            type(rap_assembly), value :: assembly
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_assembly_get_matrix
        end function

        function rap_matrix_wrap_bsr(ctx, bsr, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_bsr), intent(in), target :: bsr
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_wrap_bsr
        end function

        function rap_matrix_wrap_bsr_rows(ctx, bsr, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_bsr), intent(in), target :: bsr
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_wrap_bsr_rows
        end function

        function rap_matrix_export_bsr(matrix, bsr) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(rap_bsr), intent(in), target :: bsr
            integer(c_int) :: rap_matrix_export_bsr
        end function

        function rap_csrgemm_info_create(ctx, options, info) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_csrgemm_options), intent(in), target :: options
            type(rap_csrgemm_info), intent(out) :: info
            integer(c_int) :: rap_csrgemm_info_create
        end function

        subroutine rap_csrgemm_info_destroy(info) bind(c)
            import
            type(rap_csrgemm_info), value :: info
        end subroutine

        function rap_csrgemm_get_report(info, report) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_report), intent(inout), target :: report
            integer(c_int) :: rap_csrgemm_get_report
        end function

        function rap_csrgemm(ctx, terms, info, c) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_csrgemm_terms), intent(in), target :: terms
            type(rap_csrgemm_info), value :: info
            type(rap_matrix), intent(out) :: c
            integer(c_int) :: rap_csrgemm
        end function

        function rap_csrgemm_buffer_size(info, terms, bytes) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_terms), intent(in), target :: terms
            integer(c_int64_t), intent(inout) :: bytes
            integer(c_int) :: rap_csrgemm_buffer_size
        end function

        function rap_csrgemm_nnz(info, terms, workspace, csr, nnz) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_terms), intent(in), target :: terms
            type(c_ptr), value, target :: workspace
            type(rap_csr), intent(in), target :: csr
            integer(c_int64_t), intent(inout) :: nnz
            integer(c_int) :: rap_csrgemm_nnz
        end function

        function rap_csrgemm_symbolic(info, terms, workspace, csr, c) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_terms), intent(in), target :: terms
            type(c_ptr), value, target :: workspace
            type(rap_csr), intent(in), target :: csr
            type(rap_matrix), intent(out) :: c
            integer(c_int) :: rap_csrgemm_symbolic
        end function

        function rap_csrgemm_numeric(info, terms, c) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_terms), intent(in), target :: terms
            type(rap_matrix), value :: c
            integer(c_int) :: rap_csrgemm_numeric
        end function

        function rap_csrgemm_symbolic_numeric(info, terms, workspace, csr, c) bind(c)
            import
            type(rap_csrgemm_info), value :: info
            type(rap_csrgemm_terms), intent(in), target :: terms
            type(c_ptr), value, target :: workspace
            type(rap_csr), intent(in), target :: csr
            type(rap_matrix), intent(out) :: c
            integer(c_int) :: rap_csrgemm_symbolic_numeric
        end function

        function rap_galerkin_create(ctx, options, galerkin) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_csrgemm_options), intent(in), target :: options
            type(rap_galerkin), intent(out) :: galerkin
            integer(c_int) :: rap_galerkin_create
        end function

        subroutine rap_galerkin_destroy(galerkin) bind(c)
            import
            type(rap_galerkin), value :: galerkin
        end subroutine

        function rap_galerkin_setup(galerkin, r, a, p, ac) bind(c)
            import
            type(rap_galerkin), value :: galerkin
            type(rap_matrix), value :: r
            type(rap_matrix), value :: a
            type(rap_matrix), value :: p
            type(rap_matrix), intent(out) :: ac
            integer(c_int) :: rap_galerkin_setup
        end function

        function rap_galerkin_numeric(galerkin, r, a, p, ac) bind(c)
            import
            type(rap_galerkin), value :: galerkin
            type(rap_matrix), value :: r
            type(rap_matrix), value :: a
            type(rap_matrix), value :: p
            type(rap_matrix), value :: ac
            integer(c_int) :: rap_galerkin_numeric
        end function

        function rap_galerkin_get_report(galerkin, report) bind(c)
            import
            type(rap_galerkin), value :: galerkin
            type(rap_csrgemm_report), intent(inout), target :: report
            integer(c_int) :: rap_galerkin_get_report
        end function

        subroutine rap_file_destroy(file) bind(c)
            import
            type(rap_file), value :: file
        end subroutine

        function rap_file_get_report(file, report) bind(c)
            import
            type(rap_file), value :: file
            type(rap_file_report), intent(inout), target :: report
            integer(c_int) :: rap_file_get_report
        end function

        function rap_file_read_matrix(file, options, matrix, vector) bind(c)
            import
            type(rap_file), value :: file
            type(rap_file_options), intent(in), target :: options
            type(rap_matrix), intent(out) :: matrix
            type(rap_vector), intent(out) :: vector
            integer(c_int) :: rap_file_read_matrix
        end function

        function rap_file_read_dense(file, options, dense) bind(c)
            import
            type(rap_file), value :: file
            type(rap_file_options), intent(in), target :: options
            type(rap_dense), intent(out) :: dense
            integer(c_int) :: rap_file_read_dense
        end function

        function rap_matrix_compare(a, b, options, report) bind(c)
            import
            type(rap_matrix), value :: a
            type(rap_matrix), value :: b
            type(rap_compare_options), intent(in), target :: options
            type(rap_compare_report), intent(inout), target :: report
            integer(c_int) :: rap_matrix_compare
        end function

        function rap_matrix_wrap_rows(ctx, rows, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_rows), intent(in), target :: rows
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_wrap_rows
        end function

        function rap_matrix_copy_rows(ctx, rows, matrix) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_rows), intent(in), target :: rows
            type(rap_matrix), intent(out) :: matrix
            integer(c_int) :: rap_matrix_copy_rows
        end function

        function rap_matrix_get_rows_report(matrix, report) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(rap_rows_report), intent(inout), target :: report
            integer(c_int) :: rap_matrix_get_rows_report
        end function

        function rap_matrix_export_rows(matrix, rows) bind(c)
            import
            type(rap_matrix), value :: matrix
            type(rap_rows), intent(in), target :: rows
            integer(c_int) :: rap_matrix_export_rows
        end function

        function rap_amg_solve(amg, b, x, options, report) bind(c)
            import
            type(rap_amg), value :: amg
            type(rap_vector), value :: b
            type(rap_vector), value :: x
            type(rap_solve_options), intent(in), target :: options
            type(rap_solve_report), intent(inout), target :: report
            integer(c_int) :: rap_amg_solve
        end function

        function rap_amg_solve_many(amg, b, x, options, reports) bind(c)
            import
            type(rap_amg), value :: amg
            type(rap_dense), value :: b
            type(rap_dense), value :: x
            type(rap_solve_options), intent(in), target :: options
            type(rap_solve_report), intent(inout), target :: reports(*)
            integer(c_int) :: rap_amg_solve_many
        end function

        function rap_spmv(a, alpha, x, beta, y) bind(c)
            import
            type(rap_matrix), value :: a
            type(c_ptr), value, target :: alpha
            type(rap_vector), value :: x
            type(c_ptr), value, target :: beta
            type(rap_vector), value :: y
            integer(c_int) :: rap_spmv
        end function

        function rap_spmm_info_create(ctx, info) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_spmm_info), intent(out) :: info
            integer(c_int) :: rap_spmm_info_create
        end function

        subroutine rap_spmm_info_destroy(info) bind(c)
            import
            type(rap_spmm_info), value :: info
        end subroutine

        function rap_spmm_buffer_size(info, terms, bytes) bind(c)
            import
            type(rap_spmm_info), value :: info
            type(rap_spmm_terms), intent(in), target :: terms
            integer(c_int64_t), intent(inout) :: bytes
            integer(c_int) :: rap_spmm_buffer_size
        end function

        function rap_spmm_preprocess(info, terms, workspace) bind(c)
            import
            type(rap_spmm_info), value :: info
            type(rap_spmm_terms), intent(in), target :: terms
            type(c_ptr), value, target :: workspace
            integer(c_int) :: rap_spmm_preprocess
        end function

        function rap_spmm_compute(info, terms, c) bind(c)
            import
            type(rap_spmm_info), value :: info
            type(rap_spmm_terms), intent(in), target :: terms
            type(rap_dense), value :: c
            integer(c_int) :: rap_spmm_compute
        end function

        function rap_spmm(ctx, terms, c) bind(c)
            import
            type(rap_context), value :: ctx
            type(rap_spmm_terms), intent(in), target :: terms
            type(rap_dense), value :: c
            integer(c_int) :: rap_spmm
        end function

        function rap_sddmm(a, u, v, entries) bind(c)
            import
            type(rap_matrix), value :: a
            type(rap_dense), value :: u
            type(rap_dense), value :: v
            type(rap_vector), value :: entries
            integer(c_int) :: rap_sddmm
        end function

        function rap_mpi_context_create(communicator, options, ctx) bind(c, &
            name='rap_mpi_context_create_fortran')
            import
            integer(c_int), value :: communicator
            type(rap_context_options), intent(in), target :: options
            type(rap_context), intent(out) :: ctx
            integer(c_int) :: rap_mpi_context_create
        end function
    end interface

    ! These describe base-1 arrays. A call compiles only for contiguous targets, since the library
    ! keeps their addresses.
    interface rap_csr_of
        module procedure csr_of_d_32, csr_of_d_mixed, csr_of_d_64, csr_of_s_32, csr_of_s_mixed, &
            csr_of_s_64, csr_of_z_32, csr_of_z_mixed, csr_of_z_64, csr_of_c_32, csr_of_c_mixed, &
            csr_of_c_64
    end interface
    private :: csr_of_d_32, csr_of_d_mixed, csr_of_d_64, csr_of_s_32, csr_of_s_mixed, csr_of_s_64, &
        csr_of_z_32, csr_of_z_mixed, csr_of_z_64, csr_of_c_32, csr_of_c_mixed, csr_of_c_64

    interface rap_array_of
        module procedure array_of_d_1, array_of_d_2, array_of_s_1, array_of_s_2, array_of_z_1, &
            array_of_z_2, array_of_c_1, array_of_c_2
    end interface
    private :: array_of_d_1, array_of_d_2, array_of_s_1, array_of_s_2, array_of_z_1, array_of_z_2, &
        array_of_c_1, array_of_c_2

    interface rap_triplets_of
        module procedure triplets_of_32, triplets_of_64
    end interface
    private :: triplets_of_32, triplets_of_64

contains

    ! A C string, such as a report's advice.
    function rap_text(address) result(text)
        type(c_ptr), intent(in) :: address
        character(:), allocatable :: text
        character(kind=c_char), pointer :: letters(:)
        interface
            integer(c_size_t) function strlen(start) bind(c)
                import
                type(c_ptr), value :: start
            end function
        end interface
        text = ''
        if (.not. c_associated(address)) return
        call c_f_pointer(address, letters, [strlen(address)])
        text = transfer(letters, repeat(' ', size(letters)))
    end function

    ! The same arrays as one rank's rows of a square matrix, with global columns.
    type(rap_rows) function rap_rows_of(csr)
        type(rap_csr), intent(in) :: csr
        rap_rows_of = rap_rows(rows=csr%rows, nnz=csr%nnz, row_offsets=csr%row_offsets, &
            columns=csr%columns, values=csr%values, value_type=csr%value_type, &
            index_type=csr%index_type, memory=csr%memory, base=csr%base)
    end function

    function rap_version() result(answer)
        character(:), allocatable :: answer
        interface
            function in_c() bind(c, name='rap_version')
                import
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c())
    end function

    function rap_status_string(status) result(answer)
        integer(c_int), value :: status
        character(:), allocatable :: answer
        interface
            function in_c(status) bind(c, name='rap_status_string')
                import
                integer(c_int), value :: status
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(status))
    end function

    function rap_context_message(ctx) result(answer)
        type(rap_context), value :: ctx
        character(:), allocatable :: answer
        interface
            function in_c(ctx) bind(c, name='rap_context_message')
                import
                type(rap_context), value :: ctx
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(ctx))
    end function

    function rap_note_string(note) result(answer)
        integer(c_int), value :: note
        character(:), allocatable :: answer
        interface
            function in_c(note) bind(c, name='rap_note_string')
                import
                integer(c_int), value :: note
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(note))
    end function

    function rap_matrix_read(ctx, path, options, matrix) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: path
        type(rap_file_options), intent(in), target :: options
        type(rap_matrix), intent(out) :: matrix
        integer(c_int) :: answer
        interface
            function in_c(ctx, path, options, matrix) bind(c, name='rap_matrix_read')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: path(*)
                type(rap_file_options), intent(in), target :: options
                type(rap_matrix), intent(out) :: matrix
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(path)//c_null_char, options, matrix)
    end function

    function rap_dense_read(ctx, path, options, dense) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: path
        type(rap_file_options), intent(in), target :: options
        type(rap_dense), intent(out) :: dense
        integer(c_int) :: answer
        interface
            function in_c(ctx, path, options, dense) bind(c, name='rap_dense_read')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: path(*)
                type(rap_file_options), intent(in), target :: options
                type(rap_dense), intent(out) :: dense
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(path)//c_null_char, options, dense)
    end function

    function rap_file_open(ctx, path, format, file) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: path
        integer(c_int), value :: format
        type(rap_file), intent(out) :: file
        integer(c_int) :: answer
        interface
            function in_c(ctx, path, format, file) bind(c, name='rap_file_open')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: path(*)
                integer(c_int), value :: format
                type(rap_file), intent(out) :: file
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(path)//c_null_char, format, file)
    end function

    function rap_matrix_write(matrix, path) result(answer)
        type(rap_matrix), value :: matrix
        character(*), intent(in) :: path
        integer(c_int) :: answer
        interface
            function in_c(matrix, path) bind(c, name='rap_matrix_write')
                import
                type(rap_matrix), value :: matrix
                character(kind=c_char), intent(in) :: path(*)
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(matrix, trim(path)//c_null_char)
    end function

    function rap_dense_write(dense, path) result(answer)
        type(rap_dense), value :: dense
        character(*), intent(in) :: path
        integer(c_int) :: answer
        interface
            function in_c(dense, path) bind(c, name='rap_dense_write')
                import
                type(rap_dense), value :: dense
                character(kind=c_char), intent(in) :: path(*)
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(dense, trim(path)//c_null_char)
    end function

    function rap_matrix_write_csr_text(matrix, vector, path) result(answer)
        type(rap_matrix), value :: matrix
        type(rap_vector), value :: vector
        character(*), intent(in) :: path
        integer(c_int) :: answer
        interface
            function in_c(matrix, vector, path) bind(c, name='rap_matrix_write_csr_text')
                import
                type(rap_matrix), value :: matrix
                type(rap_vector), value :: vector
                character(kind=c_char), intent(in) :: path(*)
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(matrix, vector, trim(path)//c_null_char)
    end function

    function rap_backend_name(backend) result(answer)
        integer(c_int), value :: backend
        character(:), allocatable :: answer
        interface
            function in_c(backend) bind(c, name='rap_backend_name')
                import
                integer(c_int), value :: backend
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(backend))
    end function

    function rap_method_name(method) result(answer)
        integer(c_int), value :: method
        character(:), allocatable :: answer
        interface
            function in_c(method) bind(c, name='rap_method_name')
                import
                integer(c_int), value :: method
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(method))
    end function

    function rap_smoother_name(smoother) result(answer)
        integer(c_int), value :: smoother
        character(:), allocatable :: answer
        interface
            function in_c(smoother) bind(c, name='rap_smoother_name')
                import
                integer(c_int), value :: smoother
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(smoother))
    end function

    function rap_cycle_name(cycle) result(answer)
        integer(c_int), value :: cycle
        character(:), allocatable :: answer
        interface
            function in_c(cycle) bind(c, name='rap_cycle_name')
                import
                integer(c_int), value :: cycle
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(cycle))
    end function

    function rap_reuse_name(reuse) result(answer)
        integer(c_int), value :: reuse
        character(:), allocatable :: answer
        interface
            function in_c(reuse) bind(c, name='rap_reuse_name')
                import
                integer(c_int), value :: reuse
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(reuse))
    end function

    function rap_mixed_precision_name(mixed) result(answer)
        integer(c_int), value :: mixed
        character(:), allocatable :: answer
        interface
            function in_c(mixed) bind(c, name='rap_mixed_precision_name')
                import
                integer(c_int), value :: mixed
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(mixed))
    end function

    function rap_schur_approximation_name(approximation) result(answer)
        integer(c_int), value :: approximation
        character(:), allocatable :: answer
        interface
            function in_c(approximation) bind(c, name='rap_schur_approximation_name')
                import
                integer(c_int), value :: approximation
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(approximation))
    end function

    function rap_part_name(part) result(answer)
        integer(c_int), value :: part
        character(:), allocatable :: answer
        interface
            function in_c(part) bind(c, name='rap_part_name')
                import
                integer(c_int), value :: part
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(part))
    end function

    function rap_is_problem(text) result(answer)
        character(*), intent(in) :: text
        integer(c_int) :: answer
        interface
            function in_c(text) bind(c, name='rap_is_problem')
                import
                character(kind=c_char), intent(in) :: text(*)
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(trim(text)//c_null_char)
    end function

    function rap_problem_get_report(ctx, spec, report) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: spec
        type(rap_problem_report), intent(inout), target :: report
        integer(c_int) :: answer
        interface
            function in_c(ctx, spec, report) bind(c, name='rap_problem_get_report')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: spec(*)
                type(rap_problem_report), intent(inout), target :: report
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(spec)//c_null_char, report)
    end function

    function rap_problem_generate(ctx, spec, options, matrix) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: spec
        type(rap_problem_options), intent(in), target :: options
        type(rap_matrix), intent(out) :: matrix
        integer(c_int) :: answer
        interface
            function in_c(ctx, spec, options, matrix) bind(c, name='rap_problem_generate')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: spec(*)
                type(rap_problem_options), intent(in), target :: options
                type(rap_matrix), intent(out) :: matrix
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(spec)//c_null_char, options, matrix)
    end function

    function rap_problem_coordinates(ctx, spec, options, coordinates) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: spec
        type(rap_problem_options), intent(in), target :: options
        type(rap_dense), intent(out) :: coordinates
        integer(c_int) :: answer
        interface
            function in_c(ctx, spec, options, coordinates) bind(c, name='rap_problem_coordinates')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: spec(*)
                type(rap_problem_options), intent(in), target :: options
                type(rap_dense), intent(out) :: coordinates
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(spec)//c_null_char, options, coordinates)
    end function

    function rap_problem_generate_rows(ctx, spec, options, matrix) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: spec
        type(rap_problem_options), intent(in), target :: options
        type(rap_matrix), intent(out) :: matrix
        integer(c_int) :: answer
        interface
            function in_c(ctx, spec, options, matrix) bind(c, name='rap_problem_generate_rows')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: spec(*)
                type(rap_problem_options), intent(in), target :: options
                type(rap_matrix), intent(out) :: matrix
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(spec)//c_null_char, options, matrix)
    end function

    function rap_problem_coordinates_of_rows(ctx, spec, options, coordinates) result(answer)
        type(rap_context), value :: ctx
        character(*), intent(in) :: spec
        type(rap_problem_options), intent(in), target :: options
        type(rap_dense), intent(out) :: coordinates
        integer(c_int) :: answer
        interface
            function in_c(ctx, spec, options, coordinates) bind(c, &
                name='rap_problem_coordinates_of_rows')
                import
                type(rap_context), value :: ctx
                character(kind=c_char), intent(in) :: spec(*)
                type(rap_problem_options), intent(in), target :: options
                type(rap_dense), intent(out) :: coordinates
                integer(c_int) :: in_c
            end function
        end interface
        answer = in_c(ctx, trim(spec)//c_null_char, options, coordinates)
    end function

    function rap_stop_string(stop) result(answer)
        integer(c_int), value :: stop
        character(:), allocatable :: answer
        interface
            function in_c(stop) bind(c, name='rap_stop_string')
                import
                integer(c_int), value :: stop
                type(c_ptr) :: in_c
            end function
        end interface
        answer = rap_text(in_c(stop))
    end function

    function csr_of_d_32(row_offsets, columns, values) result(csr)
        integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_double), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_DOUBLE, index_type=RAP_INDEX_32, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_d_mixed(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_double), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_DOUBLE, index_type=RAP_INDEX_MIXED, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_d_64(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int64_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_double), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_DOUBLE, index_type=RAP_INDEX_64, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_s_32(row_offsets, columns, values) result(csr)
        integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_float), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_FLOAT, index_type=RAP_INDEX_32, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_s_mixed(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_float), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_FLOAT, index_type=RAP_INDEX_MIXED, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_s_64(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int64_t), pointer, contiguous, intent(in) :: columns(:)
        real(c_float), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_FLOAT, index_type=RAP_INDEX_64, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_z_32(row_offsets, columns, values) result(csr)
        integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_DOUBLE, index_type=RAP_INDEX_32, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_z_mixed(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_DOUBLE, index_type=RAP_INDEX_MIXED, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_z_64(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int64_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_DOUBLE, index_type=RAP_INDEX_64, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_c_32(row_offsets, columns, values) result(csr)
        integer(c_int32_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_float_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_FLOAT, index_type=RAP_INDEX_32, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_c_mixed(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int32_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_float_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_FLOAT, index_type=RAP_INDEX_MIXED, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function csr_of_c_64(row_offsets, columns, values) result(csr)
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_offsets(:)
        integer(c_int64_t), pointer, contiguous, intent(in) :: columns(:)
        complex(c_float_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_csr) :: csr
        csr = rap_csr(value_type=RAP_VALUE_COMPLEX_FLOAT, index_type=RAP_INDEX_64, base=1)
        csr%rows = size(row_offsets, kind=c_int64_t) - 1
        csr%cols = csr%rows
        if (csr%rows < 0) return
        csr%row_offsets = c_loc(row_offsets)
        csr%nnz = row_offsets(ubound(row_offsets, 1, c_int64_t)) - 1
        csr%nnz = min(csr%nnz, size(columns, kind=c_int64_t), size(values, kind=c_int64_t))
        if (csr%nnz > 0) csr%columns = c_loc(columns)
        if (csr%nnz > 0) csr%values = c_loc(values)
    end function

    function array_of_d_1(values) result(array)
        real(c_double), pointer, contiguous, intent(in) :: values(:)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_DOUBLE)
        array%cols = 1
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_d_2(values) result(array)
        real(c_double), pointer, contiguous, intent(in) :: values(:, :)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_DOUBLE)
        array%cols = size(values, 2, c_int64_t)
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_s_1(values) result(array)
        real(c_float), pointer, contiguous, intent(in) :: values(:)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_FLOAT)
        array%cols = 1
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_s_2(values) result(array)
        real(c_float), pointer, contiguous, intent(in) :: values(:, :)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_FLOAT)
        array%cols = size(values, 2, c_int64_t)
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_z_1(values) result(array)
        complex(c_double_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_COMPLEX_DOUBLE)
        array%cols = 1
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_z_2(values) result(array)
        complex(c_double_complex), pointer, contiguous, intent(in) :: values(:, :)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_COMPLEX_DOUBLE)
        array%cols = size(values, 2, c_int64_t)
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_c_1(values) result(array)
        complex(c_float_complex), pointer, contiguous, intent(in) :: values(:)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_COMPLEX_FLOAT)
        array%cols = 1
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function array_of_c_2(values) result(array)
        complex(c_float_complex), pointer, contiguous, intent(in) :: values(:, :)
        type(rap_array) :: array
        array = rap_array(rows=size(values, 1, c_int64_t), value_type=RAP_VALUE_COMPLEX_FLOAT)
        array%cols = size(values, 2, c_int64_t)
        if (array%rows > 0 .and. array%cols > 0) array%values = c_loc(values)
    end function

    function triplets_of_32(rows, row_indices, column_indices) result(triplets)
        integer(c_int32_t), intent(in) :: rows
        integer(c_int32_t), pointer, contiguous, intent(in) :: row_indices(:), column_indices(:)
        type(rap_triplets) :: triplets
        triplets = rap_triplets(rows=rows, index_type=RAP_INDEX_32, base=1)
        triplets%count = size(row_indices, kind=c_int64_t)
        if (triplets%count /= size(column_indices, kind=c_int64_t)) triplets%count = -1
        if (triplets%count > 0) triplets%row_indices = c_loc(row_indices)
        if (triplets%count > 0) triplets%column_indices = c_loc(column_indices)
    end function

    function triplets_of_64(rows, row_indices, column_indices) result(triplets)
        integer(c_int64_t), intent(in) :: rows
        integer(c_int64_t), pointer, contiguous, intent(in) :: row_indices(:), column_indices(:)
        type(rap_triplets) :: triplets
        triplets = rap_triplets(rows=rows, index_type=RAP_INDEX_64, base=1)
        triplets%count = size(row_indices, kind=c_int64_t)
        if (triplets%count /= size(column_indices, kind=c_int64_t)) triplets%count = -1
        if (triplets%count > 0) triplets%row_indices = c_loc(row_indices)
        if (triplets%count > 0) triplets%column_indices = c_loc(column_indices)
    end function
end module rapamg
