// texelate-course: runs a lesson. Each lesson is a whole program, with a main() of its own. They are compiled together,
// each in a namespace, so that the engine's headers are read once. Any header that a lesson includes must come first.
#include "course/lesson.hpp"
#include "history/era.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <glad/egl.h>
#include <texelate/linalg/solvers.hpp>
#include <texelate/som/trainer.hpp>
#include <texelate/texelate.hpp>

#include <deque>
#include <numbers>
#include <numeric>

namespace lesson_1 {
#include "course/1_textures.cpp"
}
namespace lesson_2 {
#include "course/2_kernels.cpp"
}
namespace lesson_3 {
#include "course/3_reduction.cpp"
}
namespace lesson_4 {
#include "course/4_precision.cpp"
}
namespace lesson_5 {
#include "course/5_gather.cpp"
}
namespace lesson_6 {
#include "course/6_scan.cpp"
}
namespace lesson_7 {
#include "course/7_som.cpp"
}
namespace lesson_8 {
#include "course/8_poisson.cpp"
}
namespace lesson_9 {
#include "course/9_compute.cpp"
}

int main(int argc, char** argv) {
    constexpr int (*lessons[])(int, char**) = {lesson_1::main, lesson_2::main, lesson_3::main,
                                               lesson_4::main, lesson_5::main, lesson_6::main,
                                               lesson_7::main, lesson_8::main, lesson_9::main};
    const std::string number = argc == 2 || argc == 3 ? argv[1] : "";
    if (number.size() != 1 || number < "1" || number > "9") {
        const bool asked = number == "--help" || number == "-h";
        std::fputs("Usage: texelate-course LESSON [PICTURE.png]\n\nRuns the program of a lesson, from 1 to 9. "
                   "Lessons 1, 2 and 4 to 7 can save their picture.\n",
                   asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    try {
        return lessons[number[0] - '1'](argc - 1, argv + 1);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lesson %s: %s\n", argv[1], error.what());
        return 1;
    }
}
