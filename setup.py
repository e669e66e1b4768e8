"""The compiled kernel. It is optional: without a C compiler, a slower Python one serves."""

from glob import glob

from Cython.Build import cythonize
from setuptools import Extension, setup

kernel = Extension(
    "ohno_sat.kernel.compiled",
    ["ohno_sat/kernel/compiled.pyx", *sorted(glob("ohno_sat/kernel/c/*.c"))],
    include_dirs=["ohno_sat/kernel"],
    depends=["ohno_sat/kernel/c/kernel.h"],
    extra_compile_args=["-O3", "-fvisibility=hidden"],
)
extensions = cythonize([kernel], build_dir="build")
for extension in extensions:
    extension.optional = True  # cythonize does not carry this over

setup(ext_modules=extensions)
