// Lesson 9: the same jobs as fragment passes and as compute shaders, counted and timed on this machine.
#include "course/lesson.hpp"
#include "history/era.hpp"
#include "support/offscreen.hpp"

namespace history = demo::history;

int main(int, char**) {
    const demo::OffscreenContext context;
    const history::Problem problem(512, 64);

    // The shaders are in demos/history/glsl and demos/history/compute.
    std::vector<int> passes;
    for (const history::Era& era : history::eras()) {
        if (era.bits != 32 || (era.folder != "glsl" && era.folder != "compute")) continue;
        if (!era.lacks.empty()) {
            std::printf("%s: unavailable, as the driver lacks %s\n", era.name.c_str(), era.lacks.c_str());
            continue;
        }
        const auto machine = era.start(problem);
        for (const history::Job job : {history::Job::sum, history::Job::som}) {
            machine->run(job); // The first run also compiles, so it is not timed.
            const auto result = history::measure(*machine, job, history::on_cpu<double>(problem, job), 5);
            lesson::check(result.error < 1e-5, demo::format("%s, %s: %d passes, %.2f ms, error %.0e", era.name.c_str(),
                                                            history::job_names[static_cast<int>(job)],
                                                            result.answer.passes, result.milliseconds, result.error));
            passes.push_back(result.answer.passes);
        }
    }
    // Times depend on the device, so only the passes are checked. On a software renderer, compute gains nothing.
    if (passes.size() == 4) lesson::check(passes[2] < passes[0] && passes[3] < passes[1], "shared memory saves passes");
    return 0;
}
