"""The computer player. Only the worker process and the engine commands load NumPy."""

# The products are too small to share out, and idle BLAS threads spin. Set before NumPy loads.
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
