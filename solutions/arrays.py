"""Names for NumPy arrays that say, in a signature, what the array holds."""

import numpy as np

Matrix = np.ndarray  # two axes of real numbers
Vector = np.ndarray  # one axis of real numbers
Labels = np.ndarray  # one axis of integers from 0 to k - 1
Mask = np.ndarray  # True or False for each entry of another array
