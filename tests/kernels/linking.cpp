// Passes that wait while the driver links their programs.
#include "support/gpu.hpp"

#include <future>
#include <numeric>

namespace test {
namespace {

tx::Context slow_context(std::int64_t memory_bytes = INT64_MAX) {
    tx::ContextOptions chosen = options();
    chosen.limits.memory_bytes = memory_bytes;
    const tx::Context context = tx::Context::headless(chosen);
    context.inject(tx::Fault::slow_linking);
    return context;
}

/// It compiles, and only the linker misses the function.
constexpr const char* unlinkable = "float missing(float v);\n";

} // namespace

TEST_CASE("passes that wait for their programs run in order") {
    const tx::Context slow = slow_context();
    std::vector<float> expected(20'003);
    std::iota(expected.begin(), expected.end(), 0.f);
    tx::Array<float> x = slow.upload(expected);
    for (int step = 0; step < 5; ++step) {
        x = (tx::roll(x, 1, 0) + slow.upload({static_cast<float>(step)})).evaluate();
        x.assign({{8, 16}}, tx::full(slow, {8}, -step).astype<float>());
        std::rotate(expected.begin(), expected.end() - 1, expected.end());
        for (float& value : expected) value += static_cast<float>(step);
        std::fill_n(expected.begin() + 8, 8, static_cast<float>(-step));
    }
    check_close(x, expected);
}

TEST_CASE("passes that wait give up their memory when it is short") {
    const tx::Context slow = slow_context(1 << 20);
    tx::Array<float> x = slow.upload(std::vector(50'000, 1.f));
    for (int step = 0; step < 20; ++step) x = (x + 1).evaluate();
    check_close(x, std::vector(50'000, 21.f));
    CHECK(slow.counters().peak_texture_bytes <= 1 << 20);
}

TEST_CASE("a kernel that does not link fails whatever reads its result, and nothing else") {
    const tx::Context slow = slow_context();
    const auto x = slow.upload({1.f, 2.f});
    const tx::Kernel<float> broken(std::string(unlinkable) + "float kernel(int i) { return missing(x(i)); }");
    const auto bad = broken({2}, {{"x", x}}).evaluate();
    const auto later = (bad + 1).evaluate();
    const auto good = (x * 2).evaluate();
    check_close(good, {2, 4});
    check_throws<tx::CompileError>([&] { bad.to_vector(); }, "missing");
    check_throws<tx::CompileError>([&] { later.to_vector(); }, "missing");
    check_throws<tx::CompileError>([&] { (bad * 2).evaluate(); }, "missing");
}

TEST_CASE("a GLSL function that does not link fails at once") {
    const tx::GlslFunction<float> broken(std::string(unlinkable) + "float f(float v) { return missing(v); }");
    check_throws<tx::CompileError>([&] { broken(slow_context().upload({1.f})).evaluate(); }, "missing");
}

TEST_CASE("precompile makes the programs of an expression, and runs nothing") {
    const tx::Context slow = slow_context();
    const auto total = tx::sum(slow.upload(std::vector(3000, 2.f)) * 3);
    tx::dynamic::precompile({total});
    const tx::Counters before = slow.counters();
    CHECK(before.passes == 0);
    CHECK(total.item() == 18'000);
    CHECK(slow.counters().programs_compiled == before.programs_compiled);
}

TEST_CASE("contexts on several threads can precompile at once") {
    std::vector<std::future<float>> totals;
    for (int thread = 0; thread < 4; ++thread)
        totals.push_back(std::async(std::launch::async, [] {
            const tx::Context own = tx::Context::headless(options());
            const auto scope = own.scope();
            const auto total = tx::sum(own.upload({1.f, 2.f, 4.f}) * 2);
            tx::dynamic::precompile({total, tx::max(total)});
            return total.item();
        }));
    for (auto& total : totals) CHECK(total.get() == 14);
}

} // namespace test
