"""What compiled code is built with. All use of Numba's internals is in this folder."""
