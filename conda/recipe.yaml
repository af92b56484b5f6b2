# rattler-build build --recipe conda --channel conda-forge --output-dir build-conda
# The package has the C library, the command and the Python package, for the CPU and without MPI.
context:
  version: "0.3.0"
  # A shorter list, such as "d_32", makes a quicker trial.
  types: ${{ env.get("RAP_TYPES", default="all") }}

package:
  name: rapamg
  version: ${{ version }}

source:
  path: ..

build:
  number: 0
  skip: not linux
  # One compilation serves the wheel and the C library.
  script:
    - >-
      python -m pip install . --no-deps --no-build-isolation -C build-dir=build-conda
      -C "cmake.define.RAP_TYPES=${{ types }}" -C cmake.define.RAP_GPU=off -C cmake.define.RAP_MPI=OFF
      -C cmake.define.RAP_INSTALL=ON -C cmake.define.RAP_BUILD_COMMAND=ON
      -C cmake.define.CMAKE_INSTALL_LIBDIR=lib -C cmake.define.BLA_VENDOR=Generic
    - cmake --install build-conda --prefix "$PREFIX" --component rapamg
    # The static library would name files of the build environment.
    - rm "$PREFIX"/lib/librapamg.a "$PREFIX"/lib/cmake/rapamg/rapamg_static_*

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - jansson
    # Built on the reference libraries, the package takes whichever LAPACK an environment has.
    - libblas * *netlib
    - liblapack * *netlib
    - libgomp
    - libklu
    - pip
    - python
    - scikit-build-core
    - zlib
  run:
    - cffi >=1.15
    - numpy >=1.24
    - python
    - scipy >=1.10
  run_exports:
    - ${{ pin_subpackage("rapamg", upper_bound="x") }}

tests:
  - script:
      - test "$(python -c 'import rapamg; print(rapamg.__version__)')" = "${{ version }}"
      - OMP_WAIT_POLICY=passive python -m pytest -q python/tests
      - rapamg solve poisson7:20
      - $CC examples/galerkin_product.c $(pkg-config --cflags --libs rapamg) $LDFLAGS -lm -o example
      - ./example
    requirements:
      run:
        - ${{ compiler("c") }}
        - pkg-config
        - pytest
    files:
      source:
        - README.md
        - docs/python.md
        - examples/example.h
        - examples/galerkin_product.c
        - python/tests/

about:
  summary: Algebraic multigrid whose setup is reused when only the values change
  license: MIT
  license_file: LICENSE
