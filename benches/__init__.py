"""Every benchmark beside its peer. `python -m benches` runs them and writes the tables of docs/performance.md."""

import os
import sys

# The peers get one core, and the kernels that OpenBLAS chooses for it. This must be said before NumPy loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
for setting in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(setting, None)
# The example worker's `python3` is then this one, and not a version manager's slow wrapper.
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
