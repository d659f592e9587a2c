// Keeps cases that compile many programs to one of the suite's five runs.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>

namespace test {

/// Neither pages nor the back end change the text of an elementwise function. So a case with this mark runs under
/// OpenGL 4.1, the strictest, when no back end is named, and in every run if TEXELATE_TEST_FULL is set.
inline doctest::skip in_one_run() {
    return doctest::skip(std::getenv("TEXELATE_BACKEND") && !std::getenv("MESA_GL_VERSION_OVERRIDE") &&
                         !std::getenv("TEXELATE_TEST_FULL"));
}

} // namespace test
