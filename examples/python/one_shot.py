"""A program that knows nothing of pcgkit: it prints one level and exits. Usage: one_shot.py SEED FILL"""

import random
import sys

from generator import generate

print("\n".join(generate(random.Random(int(sys.argv[1])), fill=float(sys.argv[2]), steps=2, size=24)))
