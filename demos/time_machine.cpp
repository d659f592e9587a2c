// texelate-time-machine: the time machine as a table of text, for machines that have no display libraries.
#include "history/era.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <cstdio>
#include <string_view>

namespace {

using namespace demo::history;

constexpr double tolerance = 1e-5;
constexpr const char* usage = R"(Usage: texelate-time-machine [--small | --large] [--source]

Runs a sum, a maximum and a batch SOM step as each era of OpenGL would, and prints
passes, time and error against float64. Fails if a 32-bit era is off by over 1e-5.

  --small   a sixteenth of the data
  --large   sixteen times the data (needs 1 GB of GPU memory)
  --source  also print each era's programs
)";

// Prints one row, and returns whether it is within the tolerance that applies to it.
bool print_row(const Era& era, const Problem& problem, const std::vector<std::vector<double>>& exact) {
    std::printf("%-4s %-21s", era.year.c_str(), era.name.c_str());
    if (!era.lacks.empty()) {
        std::printf(" | unavailable: the driver lacks %s\n", era.lacks.c_str());
        return true;
    }
    bool good = true;
    try {
        const std::unique_ptr<Machine> machine = era.start(problem);
        for (Job job : jobs) {
            machine->run(job); // Drivers finish compiling at the first draw.
            const Measurement m = measure(*machine, job, exact[static_cast<int>(job)], 7);
            const std::string passes = era.folder.empty() ? "-" : std::to_string(m.answer.passes);
            std::printf(" | %6s %8.3f %8.1e", passes.c_str(), m.milliseconds, m.error);
            good = good && (era.bits < 32 || era.folder.empty() || m.error <= tolerance);
        }
        std::printf(good ? "\n" : " FAILED\n");
    } catch (const std::exception& error) {
        std::printf(" | FAILED: %s\n", error.what());
        good = false;
    }
    std::fflush(stdout);
    return good;
}

int run(int sample_side, bool with_source) {
    const demo::OffscreenContext context;
    const Problem problem(8 * sample_side, sample_side);
    std::vector<std::vector<double>> exact;
    for (Job job : jobs) exact.push_back(on_cpu<double>(problem, job));

    std::printf("%s, OpenGL %s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION));
    std::printf("Sum and maximum: 4 channels of %d x %d texels. SOM step: %d colours, 8 x 8 nodes.\n\n%26s",
                problem.value_side, problem.value_side, sample_side * sample_side, "");
    for (const char* name : job_names) std::printf(" | %24s", name);
    std::printf("\n%26s", "");
    for (std::size_t i = 0; i < jobs.size(); ++i) std::printf(" | %6s %8s %8s", "passes", "ms", "error");
    std::printf("\n");
    bool good = true;
    for (const Era& era : eras()) good = print_row(era, problem, exact) && good;
    for (const Era& era : eras())
        if (with_source && !era.year.empty())
            std::printf("\n== %s ==\n%s%s", era.name.c_str(), era.listing(Job::max).c_str(),
                        era.listing(Job::som).c_str());
    return good ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
    int sample_side = 128;
    bool with_source = false;
    for (int i = 1; i < argc; ++i) {
        const std::string_view flag = argv[i];
        if (flag == "--small" || flag == "--large") {
            sample_side = flag == "--small" ? 32 : 512;
        } else if (flag == "--source") {
            with_source = true;
        } else {
            const bool asked = flag == "--help" || flag == "-h";
            if (!asked) std::fprintf(stderr, "texelate-time-machine: unknown argument %s\n", argv[i]);
            std::fputs(usage, asked ? stdout : stderr);
            return asked ? 0 : 2;
        }
    }
    try {
        return run(sample_side, with_source);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "texelate-time-machine: %s\n", error.what());
        return 1;
    }
}
