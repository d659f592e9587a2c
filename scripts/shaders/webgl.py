"""Checks that fragment shaders would compile in a browser: as GLSL ES 3.00 behind the prelude, and by WebGL's rules.

Those with doubles are left out, and so are those that differ from a checked one only in numbers and fused operations.
Usage: webgl.py SHADER_FOLDER
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PRELUDE = (Path(__file__).resolve().parents[2] / "shaders/engine/es_prelude.glsl").read_text()
# In the syntax tree: a ?: that gives a struct or an array, and a comma that gives nothing or an array.
BEYOND_WEBGL = r"Test condition and select \(.*(?:structure|-element array)|Comma \(.*(?:void|-element array)"


def distinct(folder: Path) -> dict[str, str]:
    known: set[str] = set()
    shaders = {}
    for file in sorted(folder.glob("*.frag"), key=lambda file: (-file.stat().st_size, file.name)):
        text = re.sub(r"//.*", "", file.read_text())
        lines = set(re.sub(r"(?m)^ *\w+ v\d+ = (\w*).*|\d+", r"\1", text).splitlines())
        if text.startswith("#version 410") and not lines <= known and not re.search(r"\b(double|dvec\d)\b", text):
            known |= lines
            shaders[file.name] = f"#version 300 es\n#define precise\n{PRELUDE}{text.partition(chr(10))[2]}"
    return shaders


def faults(name: str, text: str) -> list[str]:
    command = ["glslangValidator", "--stdin", "-S", "frag", "-i"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    found = re.findall(rf"(?m)^(?:ERROR: 0:(\d+): (.*)|0:(\d+) +({BEYOND_WEBGL}))", done.stdout)
    lines = text.splitlines()
    said = [
        f"{name}: {error or rule[:40]}\n    {lines[int(at or place) - 1].strip()}" for at, error, place, rule in found
    ]
    return said or ([f"{name}: {done.stdout[:200]}"] if done.returncode != 0 else [])


def main() -> int:
    shaders = distinct(Path(sys.argv[1]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        each = list(pool.map(faults, shaders, shaders.values()))
    for fault in {fault.partition("\n")[2] or fault: fault for found in each for fault in found}.values():
        print(fault)
    print(f"{each.count([])} of {len(shaders)} kinds of fragment shader suit WebGL2")
    return 0 if shaders and not any(each) else 1


if __name__ == "__main__":
    sys.exit(main())
