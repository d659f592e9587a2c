"""Compiles and links shaders on EGL's first device, and prints what the driver says, as a line of JSON for each.

It is a program of its own because a drm-shim must be loaded before all else, and because a compiler may crash.
Usage: link.py VERTEX_SHADER SHADER...
"""

import json
import sys
from collections.abc import Callable
from ctypes import CDLL, CFUNCTYPE, byref, c_char_p, c_int, c_uint, c_void_p, create_string_buffer
from pathlib import Path
from typing import Any

EGL_PLATFORM_DEVICE, EGL_OPENGL_API, EGL_NONE = 0x313F, 0x30A2, 0x3038
EGL_CONTEXT_MAJOR_VERSION, EGL_CONTEXT_MINOR_VERSION, EGL_CONTEXT_OPENGL_DEBUG = 0x3098, 0x30FB, 0x31B0
GL_RENDERER, GL_VERSION, GL_LINK_STATUS = 0x1F01, 0x1F02, 0x8B82
GL_DEBUG_OUTPUT_SYNCHRONOUS, GL_DONT_CARE = 0x8242, 0x1100
STAGES = {".glsl": 0x8B31, ".frag": 0x8B30, ".comp": 0x91B9}

egl = CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = c_void_p
messages: list[str] = []


def call(name: str, *arguments: object, returns: Any = c_int) -> Any:
    """Calls a function of EGL or OpenGL. Python's integers go as C's int, so pointers must be wrapped."""
    function: Callable[..., Any] = CFUNCTYPE(returns)(egl.eglGetProcAddress(name.encode()))
    return function(*arguments)


def keep_message(_source: int, _kind: int, _id: int, _severity: int, _length: int, text: bytes, _user: int) -> None:
    messages.append(text.decode(errors="replace").strip())


callback = CFUNCTYPE(None, c_uint, c_uint, c_uint, c_uint, c_int, c_char_p, c_void_p)(keep_message)


def open_context() -> str:
    """Makes a debug context current, in which Mesa's compilers report their statistics, and returns its name."""
    device, count = c_void_p(), c_int()
    call("eglQueryDevicesEXT", 1, byref(device), byref(count))
    display = c_void_p(call("eglGetPlatformDisplayEXT", EGL_PLATFORM_DEVICE, device, None, returns=c_void_p))
    call("eglInitialize", display, None, None)
    call("eglBindAPI", EGL_OPENGL_API)
    wanted = [EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_DEBUG, 1, EGL_NONE]
    context = call("eglCreateContext", display, None, None, (c_int * len(wanted))(*wanted), returns=c_void_p)
    if not context or not call("eglMakeCurrent", display, None, None, c_void_p(context)):
        sys.exit("EGL's first device gave no OpenGL 4.5 context")
    call("glEnable", GL_DEBUG_OUTPUT_SYNCHRONOUS)
    call("glDebugMessageControl", GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, None, 1)
    call("glDebugMessageCallback", callback, None)
    return ", ".join(call("glGetString", name, returns=c_char_p).decode() for name in (GL_RENDERER, GL_VERSION))


def link(files: list[Path]) -> dict[str, object]:
    messages.clear()
    program = call("glCreateProgram")
    for file in files:
        shader = call("glCreateShader", STAGES[file.suffix])
        text = file.read_bytes().replace(b"#define SAMPLE_PAGES", b"")  # Only llvmpipe gets that line.
        call("glShaderSource", shader, 1, byref(c_char_p(text)), None)
        call("glCompileShader", shader)
        call("glAttachShader", program, shader)
        call("glDeleteShader", shader)
    call("glLinkProgram", program)
    linked, log = c_int(), create_string_buffer(4096)
    call("glGetProgramiv", program, GL_LINK_STATUS, byref(linked))
    call("glGetProgramInfoLog", program, len(log), None, log)
    call("glDeleteProgram", program)
    return {"linked": bool(linked.value), "messages": [*messages, log.value.decode(errors="replace")]}


def main() -> None:
    vertex_shader, *shaders = map(Path, sys.argv[1:])
    renderer = open_context()
    for shader in shaders:
        files = [shader] if shader.suffix == ".comp" else [vertex_shader, shader]
        print(json.dumps({"renderer": renderer, **link(files)}), flush=True)


if __name__ == "__main__":
    main()
