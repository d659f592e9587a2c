"""The main job in an environment with only numpy: train a map, and have the wheel's command use it."""

import importlib.metadata
import importlib.util
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

import texelate as tx

assert importlib.util.find_spec("sklearn") is None
assert importlib.metadata.version("texelate") == tx.__version__
assert {"py.typed", "_core.pyi"} <= {file.name for file in Path(tx.__file__).parent.iterdir()}

rows = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, usecols=range(4))
som = tx.SOM(rows=6, cols=5).set_params(epochs=12).fit(rows)
distances = np.linalg.norm(rows[:, None] - som.codebook_.reshape(30, 4), axis=2)
assert abs(som.quantization_error_ - distances.min(axis=1).mean()) < 1e-5
assert som.quantization_error_ < 0.4
assert repr(pickle.loads(pickle.dumps(som))) == "SOM(rows=6, cols=5, epochs=12)"

som.save("model")
np.save("rows.npy", rows)
command = [Path(sys.executable).with_name("texelate"), "som", "map", "model", "rows.npy", "--json"]
assert json.loads(subprocess.check_output(command))["bmus"] == som.predict(rows).tolist()
