"""Compiles generated shaders for a GPU that is not there, and prints the worst variant of each kernel.

Mesa's drm-shim stands in for the kernel's driver, so the real compiler runs and nothing else does.
scripts/drivers calls this with the newer Mesa in LD_LIBRARY_PATH.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
VERTEX_SHADER = HERE.parents[1] / "shaders/engine/cover.vert.glsl"
LARGEST = 10


@dataclass
class Gpu:
    environment: dict[str, str]
    renderer: str  # A word of its name.
    statistics: str  # Matches the compiler's report of a fragment or compute shader. Each group is a column.
    worst_by: tuple[str, ...]


GPUS = {
    "amd": Gpu(
        {"LD_PRELOAD": "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID": "navi21"},
        "radeonsi",
        r"VGPRS: (?P<registers>\d+) .* Scratch: (?P<scratch>\d+) Max Waves: (?P<waves>\d+) "
        r"Spilled SGPRs: (?P<scalar_spills>\d+) Spilled VGPRs: (?P<spills>\d+) .*\((?:PS|CS),",
        ("spills", "scratch", "scalar_spills", "registers"),
    ),
    "intel": Gpu(
        {"LD_PRELOAD": "libintel_noop_drm_shim.so", "INTEL_STUB_GPU_PLATFORM": "kbl"},
        "Intel",
        r"(?:FS|CS) SIMD(?P<lanes>\d+) shader: (?P<instructions>\d+) inst.* (?P<spills>\d+):(?P<fills>\d+) spills",
        ("spills", "instructions"),
    ),
}


@dataclass
class Result:
    shader: Path
    error: str = ""
    renderer: str = ""
    figures: dict[str, int] = field(default_factory=dict)


def kernel_of(shader: Path) -> str:
    """The row of the table. The screen has a form for each size of register file, and each form gets a row."""
    form = re.search(r"^#define QUADS (\d+)u", shader.read_text(errors="replace"), re.MULTILINE)
    return shader.name.split(".")[0] + shader.suffix + (f", QUADS {form[1]}" if form else "")


def read_report(gpu: Gpu, shader: Path, line: str) -> Result:
    report = json.loads(line)
    said = "\n".join(report["messages"])
    found = [{name: int(value) for name, value in m.groupdict().items()} for m in re.finditer(gpu.statistics, said)]
    if gpu.renderer not in report["renderer"]:
        return Result(shader, f"the driver is {report['renderer']}, and not {gpu.renderer}")
    # A program can link although the compiler's last stage failed; then there are no statistics.
    if not report["linked"] or not found:
        return Result(shader, f"it did not compile:\n{said}")
    # Intel's compiler reports each width that it tries, and the widest comes last.
    return Result(shader, renderer=report["renderer"], figures=found[-1])


def compile_shaders(gpu: Gpu, shaders: list[Path]) -> list[Result]:
    """Compiles in one process, and stops at a shader that ends it."""
    # A cached shader has no statistics, and Gallium's own thread drops them.
    environment = {**os.environ, **gpu.environment, "MESA_SHADER_CACHE_DISABLE": "true", "GALLIUM_THREAD": "0"}
    command = [sys.executable, *map(str, [HERE / "link.py", VERTEX_SHADER, *shaders])]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    results = [read_report(gpu, *pair) for pair in zip(shaders, done.stdout.splitlines(), strict=False)]
    if len(results) < len(shaders):
        results.append(
            Result(shaders[len(results)], f"the compiler ended with status {done.returncode}:\n{done.stderr}")
        )
    return results


def print_table(gpu: Gpu, kernels: dict[str, list[Path]], compiled: dict[Path, Result]) -> None:
    example = next(iter(compiled.values()))
    print(example.renderer)
    print(f"{'kernel':32}{'variants':>12}", *(f"{name.replace('_', ' '):>13}" for name in example.figures), " worst")
    for kernel, shaders in sorted(kernels.items()):
        results = [compiled[shader] for shader in shaders if shader in compiled]
        if results:
            worst = max(results, key=lambda result: [result.figures[name] for name in gpu.worst_by])
            count = f"{len(results)} of {len(shaders)}"
            print(
                f"{kernel:32}{count:>12}",
                *(f"{n:13}" for n in worst.figures.values()),
                "",
                worst.shader.suffixes[0][1:7],
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpu", choices=GPUS)
    parser.add_argument("folder", type=Path, help="where TEXELATE_SHADER_DIR put the shaders")
    parser.add_argument("--all", action="store_true", help=f"every variant, and not a kernel's {LARGEST} longest")
    arguments = parser.parse_args()
    gpu = GPUS[arguments.gpu]

    kernels: dict[str, list[Path]] = defaultdict(list)
    for shader in sorted(arguments.folder.iterdir(), key=lambda file: (-file.stat().st_size, file.name)):
        if shader.read_text().startswith(("#version 410", "#version 430")):  # Not the forms for browsers and llvmpipe.
            kernels[kernel_of(shader)].append(shader)
    chosen = [shader for shaders in kernels.values() for shader in shaders[: None if arguments.all else LARGEST]]
    cores = min(os.cpu_count() or 1, len(chosen))
    with ThreadPoolExecutor() as pool:
        shares = pool.map(lambda first: compile_shaders(gpu, chosen[first::cores]), range(cores))
        results = [result for share in shares for result in share]

    compiled = {result.shader: result for result in results if not result.error}
    if compiled:
        print_table(gpu, kernels, compiled)
    for result in [result for result in results if result.error][:10]:
        print(f"{result.shader}: {result.error}", file=sys.stderr)
    print(f"{len(compiled)} of {len(chosen)} shaders compiled")
    return 0 if chosen and len(compiled) == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
