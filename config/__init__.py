import os

# Set before NumPy loads. Our matrices are small, so its extra threads only spin, on cores that the ticks need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
