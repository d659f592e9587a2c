// Five jobs, each as a tx::Kernel and as the raw fragment shader that one would write for it; and the cost
// of small passes, with and without tx::compile.
//   texelate-bench-kernels [ROWS COLUMNS]   times them, on pictures of that size
//   texelate-bench-kernels --check          only checks that the two agree, on small ones
#include "harness.hpp"
#include "support/gl.hpp"
#include "support/offscreen.hpp"

#include <texelate/texelate.hpp>

#include <cmath>
#include <numeric>

namespace bench {
std::string_view shader_file(std::string_view path);
}

namespace {

/// The uniforms of one pass.
struct Numbers {
    std::vector<std::pair<const char*, int>> integers;
    std::vector<std::pair<const char*, float>> floats{};
};

struct Job {
    std::string name;
    std::string file;
    /// What the kernel calls its array, if it has one.
    std::string input;
    /// The raw texture's size. With 4 channels, each texel is a row of the kernel's array.
    int rows, columns, channels;
    std::vector<Numbers> passes;

    std::string source(const char* ending) const { return std::string(bench::shader_file(file + ending)); }
    std::int64_t size() const { return std::int64_t{rows} * columns * channels; }
};

struct Result {
    double seconds;
    std::vector<float> values;
};

/// Each timed call runs the job several times and then waits, as a simulation's frame does. But llvmpipe skips a queued
/// draw that a later one covers, so there a call runs it once.
int repeats() {
    static const int count = tx::Context::headless().device().software ? 1 : 4;
    return count;
}

template <class Run> double seconds_of(bool timed, const Run& run) {
    return timed ? bench::median_seconds(run) / repeats() : (run(), 0);
}

Result as_kernel(const Job& job, const std::vector<float>& start, bool timed) {
    const tx::Context gpu = tx::Context::headless();
    const auto scope = gpu.scope();
    const tx::Kernel<float> kernel(job.source(".glsl"), {.name = job.file});
    const tx::Shape shape = job.channels == 1 ? tx::Shape{job.rows, job.columns} : tx::Shape{job.rows * job.columns};
    const tx::Array<float> first = gpu.upload(start, job.channels == 1 ? shape : tx::Shape{shape[0], job.channels});
    tx::Array<float> x;
    const double seconds = seconds_of(timed, [&] {
        for (int repeat = 0; repeat < repeats(); ++repeat) {
            x = first;
            for (const Numbers& numbers : job.passes) {
                std::vector<tx::KernelInput> inputs{{job.input, x}};
                for (const auto& [name, value] : numbers.integers) inputs.emplace_back(name, value);
                for (const auto& [name, value] : numbers.floats) inputs.emplace_back(name, value);
                x = kernel(shape, inputs);
            }
            x.evaluate();
        }
        gpu.synchronize();
    });
    return {seconds, x.to_vector()};
}

Result as_raw_shader(const Job& job, const std::vector<float>& start, bool timed) {
    const demo::OffscreenContext context;
    const int step = 4 / job.channels;
    std::vector<float> texels(start.size() * step);
    for (std::size_t i = 0; i < start.size(); ++i) texels[i * step] = start[i];
    const GLenum format = job.channels == 1 ? GL_R32F : GL_RGBA32F;
    const demo::Target targets[] = {{job.columns, job.rows, format, texels.data()},
                                    {job.columns, job.rows, format},
                                    {job.columns, job.rows, format}};
    const demo::Program program(job.source(".raw.glsl"));
    const double seconds = seconds_of(timed, [&] {
        for (int repeat = 0; repeat < repeats(); ++repeat) {
            for (std::size_t pass = 0; pass < job.passes.size(); ++pass) {
                for (const auto& [name, value] : job.passes[pass].integers) glUniform1i(program.uniform(name), value);
                for (const auto& [name, value] : job.passes[pass].floats) glUniform1f(program.uniform(name), value);
                program.run(targets[pass + 1], {&targets[pass]});
            }
        }
        glFinish();
    });
    texels = targets[job.passes.size()].read();
    Result result{seconds, start};
    for (std::size_t i = 0; i < start.size(); ++i) result.values[i] = texels[i * step];
    return result;
}

/// A step of five passes over 1,024 floats, in which the host's work is all that counts.
void time_small_passes() {
    const tx::Context gpu = tx::Context::headless();
    const auto plain = [](const tx::Array<float>& x, const auto& rate) {
        const auto a = (x * rate + 1).evaluate();
        const auto b = (a * a - x).evaluate();
        const auto c = (tx::roll(b, 1, 0) + a).evaluate();
        const auto d = tx::maximum(c, b).evaluate();
        return (tx::minimum(d, a) * 0.5f).evaluate();
    };
    const auto microseconds = [&](const auto& step) {
        constexpr int steps = 100;
        tx::Array<float> x = tx::random_uniform(gpu, {1024}, 1).evaluate();
        return 1e6 / steps * bench::median_seconds([&] {
                   for (int i = 0; i < steps; ++i) x = step(x, 0.25f);
                   gpu.synchronize();
               });
    };
    const auto compiled = tx::compile(plain);
    std::printf("\nfive small passes, us: plain %.1f, compiled %.1f", microseconds(plain), microseconds(compiled));
    const auto scope = gpu.scope();
    std::printf("; in a scope %.1f and %.1f\n", microseconds(plain), microseconds(compiled));
}

std::vector<Job> jobs(int rows, int columns) {
    const auto blur = [&](int radius) -> Job {
        const auto along = [&](int down) {
            return Numbers{{{"radius", radius}, {"down", down}, {"across", 1 - down}}};
        };
        return {"blur, " + std::to_string(2 * radius + 1) + " taps",
                "blur",
                "image",
                rows,
                columns,
                1,
                {along(0), along(1)}};
    };
    const int body_rows = std::max(static_cast<int>(std::sqrt(1.0 * rows * columns) / 32), 1);
    const float pixel = 2.4f / static_cast<float>(rows);
    return {
        blur(4),
        blur(15),
        {"N-body, " + std::to_string(128 * body_rows), "nbody", "bodies", body_rows, 128, 4, {{{}, {{"rate", 1e-5f}}}}},
        {"Mandelbrot", "mandelbrot", "unused", rows, columns, 1, {{{{"limit", 128}}, {{"pixel", pixel}}}}},
        {"heat step", "heat", "u", rows, columns, 1, {{{}, {{"rate", 0.2f}}}}}};
}

} // namespace

int main(int argc, char** argv) try {
    const bool timed = argc != 2;
    const int rows = argc == 3 ? std::stoi(argv[1]) : timed ? 1080 : 37;
    const int columns = argc == 3 ? std::stoi(argv[2]) : timed ? 1920 : 50;
    if (timed) std::printf("%-16s %10s %10s %6s\n", "job", "Kernel, ms", "raw, ms", "ratio");
    for (const Job& job : jobs(rows, columns)) {
        std::vector<float> start(job.size());
        for (std::size_t i = 0; i < start.size(); ++i) start[i] = bench::random_value(i, 1);
        const Result ours = as_kernel(job, start, timed);
        const Result raw = as_raw_shader(job, start, timed);
        // A point on the very edge of the Mandelbrot set may escape with the last bit of a rounding.
        const auto differs = [](float a, float b) { return std::abs(a - b) <= 1e-5f ? 0 : 1; };
        const int wrong =
            std::inner_product(ours.values.begin(), ours.values.end(), raw.values.begin(), 0, std::plus{}, differs);
        if (wrong > (job.file == "mandelbrot" ? job.size() / 200 : 0))
            throw std::runtime_error(job.name + ": " + std::to_string(wrong) + " elements differ");
        if (timed)
            std::printf("%-16s %10.3f %10.3f %6.2f\n", job.name.c_str(), 1e3 * ours.seconds, 1e3 * raw.seconds,
                        ours.seconds / raw.seconds);
    }
    if (timed) time_small_passes();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
