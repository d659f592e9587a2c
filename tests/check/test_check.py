"""`texelate check` passes here, each of its checks can fail, and ordinary use stops on a faulty driver."""

import json
import os
import subprocess
from pathlib import Path

import pytest

IRIS = Path(__file__).parents[2] / "assets/iris.csv"
BACKENDS = ["fragment", "compute"]


def misread(find, put):
    return {"FAULTY_FIND": find, "FAULTY_PUT": put}


def both(fragment, compute):
    """Two misreadings at once, for a primitive that has a shader for each back end."""
    return {name: f"{fragment[name]}\n{compute[name]}" for name in fragment}


IGNORES_PRECISE = misread("precise ", "")
HALF_PRECISION = misread("fma(a, b, -0.0);", "uintBitsToFloat(floatBitsToUint(a * b) & 0xffffe000u);")
LOSES_NAN = misread("fma(a, b, -0.0);", "is_nan(a * b) ? 0.0 : a * b;")
INTEGERS_AS_FLOATS = misread("uint b) { return a * b; }", "uint b) { return uint(float(a) * float(b)); }")
SHORT_LOOPS = misread("lap < laps;", "lap < min(laps, 9999u);")

# For each check, a fault that it must find.
FAULTS = {
    "transfers": {"FAULTY_CALL": "glReadPixels"},
    "rounding": HALF_PRECISION,
    "precise": IGNORES_PRECISE,
    "nan": LOSES_NAN,
    "integers": INTEGERS_AS_FLOATS,
    "loops": SHORT_LOOPS,
    "bindings": {"FAULTY_CALL": "glActiveTexture"},
    "texture-size": misread("* output_width +", "* min(output_width, 4096u) +"),
    "pages": misread("position.x < source_size", "position.x < source_size - 1u"),
    "repeats": {"FAULTY_CALL": "glReadPixels"},
    "functions": misread("float tx_exp(float x) {", "float tx_exp(float x) { return exp2(x * 1.442695);"),
    "random": misread("x = high ^ y", "x = low ^ y"),
    "views": misread("rest = (high + index) >> axis.z;", "rest = (high + index - 1u) >> axis.z;"),
    "fold": misread("(x.x + x.y) + (x.z + x.w)", "(x.x + x.y) + x.z"),
    "scan": both(
        misread("if (column > 0u) return", "if (column > 16u) return"),
        misread("total = carries_at(strip - 1u", "total = carries_at(strip - 2u"),
    ),
    "segments": misread("end = inside.y >> 4u * level", "end = inside.y - 1u >> 4u * level"),
    "sort": both(
        misread("!user(key, run[j]) : user(run[j], key)", "user(run[j], key) : !user(key, run[j])"),
        misread("i = 0; i < 16; ++i) places[i] = atomicAdd", "i = 15; i >= 0; --i) places[i] = atomicAdd"),
    ),
    "bisect": misread("stride <= size", "stride < size"),
    "matmul": misread("fma(a, b, total)", "fma(a, b * 1.0001, total)"),
    "nearest": both(misread("b.y < a.y", "b.y > a.y"), misread("[owner], match.y)", "[owner], match.y + 1u)")),
    "som": misread("float tx_exp(float x) {", "float tx_exp(float x) { return exp2(x * 1.44);"),
    "int64": misread("a.high + b.high + carry", "a.high + b.high"),
    "float64": misread("precise double result = a - b;", "precise double result = double(float(a - b));"),
    "float64-math": misread("double tx_log(double x) {", "double tx_log(double x) { x *= 1.00000000000001lf;"),
}


def run(*arguments, fault=None):
    environment = dict(os.environ)
    if fault:
        folders = [os.environ["FAULTY_DRIVER"], *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        environment |= {**fault, "LD_LIBRARY_PATH": ":".join(folders)}
    return subprocess.run([os.environ["TEXELATE"], *arguments], env=environment, capture_output=True, text=True)


def test_every_check_passes_on_both_back_ends():
    done = run("check", "--json")
    report = json.loads(done.stdout)
    assert [check for check in report["checks"] if not check["passed"] or not check["detail"]] == []
    assert [check["name"] for check in report["checks"]] == [f"{end}/{name}" for name in FAULTS for end in BACKENDS]
    assert report["passed"] is True and done.returncode == 0


@pytest.mark.parametrize("name", FAULTS)
def test_each_check_can_fail(name):
    done = run("check", "--json", "--only", name, fault=FAULTS[name])
    report = json.loads(done.stdout)
    assert [(check["passed"], " is " in check["detail"]) for check in report["checks"]] == [(False, True)] * 2, report
    assert not any("error" in check["detail"] for check in report["checks"]), "the fault must be a wrong number"
    assert report["passed"] is False and done.returncode == 1 and "2 of 2 checks failed" in done.stderr


def test_the_table_and_the_bug_report_name_what_failed():
    done = run("check", "--only", "precise", "--only", "random", "--backend", "fragment", fault=IGNORES_PRECISE)
    table, block, _ = done.stdout.split("```")
    rows = [line.split()[:2] for line in table.splitlines()]
    assert ["precise", "FAILED"] in rows and ["random", "ok"] in rows and "compute" not in table
    assert json.loads(run("info", "--json").stdout)["opengl"] in block
    assert "FAILED fragment/precise: what 1 + x loses" in block and "1 of 2 checks passed" in block
    assert done.returncode == 1


def test_a_shader_that_does_not_compile_fails_only_its_check():
    done = run(
        "check", "--json", "--only", "random", "--only", "bisect", fault=misread("return philox(", "return missing(")
    )
    checks = json.loads(done.stdout)["checks"]
    assert [check["passed"] for check in checks] == [False, False, True, True]
    assert "shaders/math/random.glsl" in checks[0]["detail"]


def test_an_unknown_check_is_refused():
    done = run("check", "--only", "speed")
    assert done.returncode == 2 and "speed" in done.stderr and not done.stdout


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (misread("precise float product = a * b;", "precise float product = a * b * 1.0000002;"), "float32"),
        (IGNORES_PRECISE, "`precise`"),
        (LOSES_NAN, "loses NaN"),
        (INTEGERS_AS_FLOATS, "integers"),
        (SHORT_LOOPS, "loops"),
    ],
)
def test_ordinary_use_stops_on_a_faulty_driver(fault, words, backend):
    done = run("reduce", "max", IRIS, "--backend", backend, fault=fault)
    assert done.returncode == 1 and not done.stdout
    assert words in done.stderr and "texelate check" in done.stderr


@pytest.mark.parametrize(
    "fault",
    [
        misread("precise double result = a + b;", "no doubles here"),
        misread("tx_divide(double a, double b) {", "tx_divide(double a, double b) { a = float(a / b) * b;"),
    ],
)
def test_missing_or_wrong_doubles_are_reported_and_the_rest_works(fault):
    done = run("check", "--backend", "fragment", "--only", "random", "--only", "float64", fault=fault)
    rows = {line.split()[0]: line for line in done.stdout.split("```")[0].splitlines() if line}
    assert rows["random"].split()[1] == "ok" and rows["float64"].split()[1] == "MISSING"
    info = json.loads(run("info", "--json", fault=fault).stdout)
    assert info["float64"] is False and info["renderer"] in rows["float64"]
    assert done.returncode == 1 and "float64 is unavailable" in done.stderr and "may be wrong" not in done.stderr

    done = run("reduce", "max", IRIS, "--dtype", "float64", fault=fault)
    assert done.returncode == 1 and not done.stdout and "float64" in done.stderr and info["renderer"] in done.stderr
    assert run("reduce", "max", IRIS, fault=fault).stdout == "7.9\n"


def test_a_faulty_driver_can_be_listed_and_used_on_request():
    assert run("info", fault=IGNORES_PRECISE).returncode == 0
    assert run("reduce", "max", IRIS, fault=IGNORES_PRECISE | {"TEXELATE_SELF_TEST": "0"}).stdout == "7.9\n"


def test_an_intel_gpu_gets_short_draws_small_blocks_and_a_share_of_the_hosts_memory():
    own, intel, other = (
        json.loads(run("info", "--json", fault={"FAULTY_RENDERER": name}).stdout)["limits"]
        for name in ("llvmpipe", "Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "Apple M1")
    )
    assert (intel["registers"], other["registers"]) == (128, 256)
    assert own["shared_bytes"] >= 32 << 10
    assert 2 * intel["pass_work"] / 100e9 < 0.64 / 3  # At 100 GFLOP/s, well inside the time after which it is reset.
    assert intel["memory_budget"] == other["memory_budget"] == own["memory_budget"] != 1 << 30
