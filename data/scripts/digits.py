"""Rebuild digits.npz from the copy inside scikit-learn.

python data/scripts/digits.py
"""

import numpy as np
from _common import save
from sklearn.datasets import load_digits

if __name__ == "__main__":
    pixels, labels = load_digits(return_X_y=True)
    save("digits.npz", pixels=pixels.astype(np.uint8), labels=labels.astype(np.uint8))
