// Checks of what the engine assumes of a driver.
#include "checks.hpp"

#include <array>
#include <bit>
#include <limits>

namespace tx::cli {
namespace {

using std::int64_t;

std::string check_transfers(const Context& gpu) {
    // The longer one goes through mapped buffers on a real GPU.
    for (const int64_t count : {5, 1'000'003}) {
        const auto bits = listed<std::uint32_t>(count, [](int64_t i) { return scrambled(i, 1); });
        const auto integers = listed<std::int32_t>(count, [&](int64_t i) { return bits[i]; });
        // Every finite and normal pattern of bits is as likely.
        const auto floats = listed<float>(count, [&](int64_t i) {
            const auto value = std::bit_cast<float>(bits[i]);
            return std::isnormal(value) ? value : 0;
        });
        compare("uint32", gpu.upload(bits), {bits.begin(), bits.end()});
        compare("int32", gpu.upload(integers), {integers.begin(), integers.end()});
        compare("float32", gpu.upload(floats), {floats.begin(), floats.end()});
    }
    // Each upload reuses the texture that the pass before it reads, and so must wait for that pass. The scope lets
    // commands queue up, and the waits leave the GPU idle while they do.
    const auto scope = gpu.scope();
    std::vector<Array<float>> sums;
    for (int number = 0; number < 200; ++number) {
        const auto x = gpu.upload(std::vector(500, static_cast<float>(number)));
        if (number % 7 == 0) gpu.synchronize();
        sums.push_back((x + 1).evaluate());
    }
    for (int number = 0; number < 200; ++number)
        compare("a pass before an upload", sums[number], std::vector(500, number + 1.0));
    return "every bit goes to a texture and comes back, and uploads keep their turn";
}

std::string check_rounding(const Context& gpu) {
    const std::vector<float> a = noise(1001, 2), b = noise(1001, 3);
    const auto x = gpu.upload(a), y = gpu.upload(b);
    compare("a * b", x * y, listed(1001, [&](int64_t i) { return a[i] * b[i]; }));
    compare("1000 a + b", x * 1000 + y, listed(1001, [&](int64_t i) {
                const auto product = static_cast<float>(1000.0 * a[i]);
                return static_cast<float>(static_cast<double>(product) + b[i]);
            }));
    return "sums and products are rounded to the nearest float32";
}

std::string check_precise(const Context& gpu) {
    const GlslFunction<float> lost(R"(
        float lost(float large, float small) {
            precise float sum = large + small;
            precise float error = small - (sum - large);
            return error;
        })");
    compare("what 1 + x loses", lost(gpu.upload({1.f, 1.f}), gpu.upload({0x1p-30f, 0x3p-25f})), {0x1p-30, -0x1p-25});
    // Each texel holds one value four times, and a plain sum loses the ones among the large terms.
    const auto terms = listed<float>(4000, [](int64_t i) { return std::array{1e9f, 1.f, 1.f, -1e9f, 1.f}[i / 4 % 5]; });
    compare("a compensated sum", sum(gpu.upload(terms)), {2400});
    // Grouped in any other way, these leave float32's range or keep digits that they should lose.
    const auto x = gpu.upload(std::vector(8, 0x1p100f)), tiny = gpu.upload(std::vector(8, 0x1p-80f));
    compare("x * c * c", x * 0x1p-80f * 0x1p-80f, Numbers(8, 0x1p-60));
    compare("(x * y) * (x * y * y)", (x * tiny) * (x * tiny * tiny), Numbers(8, 0x1p-40));
    compare("y + c - c + y", tiny + 1 - 1 + tiny, Numbers(8, 0x1p-80));
    return "the compiler keeps the order of operations, and the error terms of sums";
}

std::string check_nan(const Context& gpu) {
    constexpr float inf = std::numeric_limits<float>::infinity(), nan = std::numeric_limits<float>::quiet_NaN();
    const auto x = gpu.upload({1.f, inf, nan, -inf, 0.f});
    compare("x * 0", x * 0, {0, nan, nan, nan, 0});
    compare("x + x", x + x, {2, inf, nan, -inf, 0});
    compare("x >= 0", x >= 0, {1, 1, 0, 0, 1});
    compare("x != x", not_equal_to(x, x), {0, 0, 1, 0, 0});
    compare("maximum(x, 0)", maximum(x, 0), {1, inf, nan, 0, 0});
    const auto total = sum(x), greatest = max(x);
    const auto place = argmax(x).astype<std::int32_t>();
    evaluate(total, greatest, place);
    compare("sum", total, {nan});
    compare("max", greatest, {nan});
    compare("argmax", place, {2});
    return "NaN and infinity survive arithmetic, comparisons and reductions";
}

std::string check_integers(const Context& gpu) {
    const auto a = listed<std::uint32_t>(1001, [](int64_t i) { return scrambled(i, 4); });
    const auto b = listed<std::uint32_t>(1001, [](int64_t i) { return scrambled(i, 5) >> i % 32 | 1; });
    const auto x = gpu.upload(a), y = gpu.upload(b);
    compare("a * b + a", x * y + x, listed(1001, [&](int64_t i) { return a[i] * b[i] + a[i]; }));
    compare("a / b ^ a >> 7", floor_divide(x, y) ^ x >> 7,
            listed(1001, [&](int64_t i) { return a[i] / b[i] ^ a[i] >> 7; }));
    // One driver has got nested extremes of comparisons wrong.
    const auto count = [](const Array<bool>& test) { return test.astype<std::int32_t>(); };
    compare("nested extremes", minimum(maximum(count(x < y), count(x > 1 << 30)), count(y > 9)),
            listed(1001, [&](int64_t i) { return (a[i] < b[i] || a[i] > 1 << 30) && b[i] > 9; }));
    int64_t wanted = 0;
    for (const std::uint32_t value : a) wanted += value;
    if (const int64_t total = sum(x).item(); total != wanted)
        throw Error(concat("a 64-bit sum is ", total, " where ", wanted, " is right"));
    return "32-bit arithmetic and 64-bit sums are exact";
}

std::string check_loops(const Context& gpu) {
    const GlslFunction<std::uint32_t> hash(R"(
        uint hash(uint laps) {
            uint h = 1u;
            for (uint lap = 0u; lap < laps; ++lap) h = 3u * h + lap;
            return h;
        })");
    const auto run = [&](int64_t laps) {
        std::uint32_t h = 1;
        for (std::uint32_t lap = 0; lap < laps; ++lap) h = 3 * h + lap;
        compare(concat(laps, " laps"), hash(gpu.upload(std::vector<std::uint32_t>(4, laps))), Numbers(4, h));
    };
    // An invocation has four elements. Much longer loops could wake a watchdog.
    const int64_t iterations = std::min<int64_t>(gpu.limits().loop_iterations, 1 << 20);
    run(iterations / 4);
    try {
        run(30'000);
    } catch (const LimitError&) {
        return concat(iterations, " iterations finish, and GLSL that meets the driver's cap is refused");
    }
    return concat(std::max<int64_t>(iterations, 120'000), " iterations finish");
}

std::string check_bindings(const Context& gpu) {
    const int samplers = gpu.limits().samplers;
    Array<float> total = zeros(gpu, {1});
    for (int i = 0; i < samplers; ++i) total = 2 * total + gpu.upload({i % 3 == 0 ? 1.f : -1.f});
    double wanted = 0;
    for (int i = 0; i < samplers; ++i) wanted = 2 * wanted + (i % 3 == 0 ? 1 : -1);
    compare(concat(samplers, " textures"), total, {wanted});

    const GlslReducer<std::int32_t> eight(R"(
        struct State { int a, b, c, d, e, f, g, h; };
        State lift(int x) { return State(x, 2 * x, 3 * x, 4 * x, 5 * x, 6 * x, 7 * x, 8 * x); }
        State combine(State s, State t) {
            return State(s.a + t.a, s.b + t.b, s.c + t.c, s.d + t.d, s.e + t.e, s.f + t.f, s.g + t.g, s.h + t.h);
        }
        int finish(State s) { return s.a + 2 * s.b + 3 * s.c + 4 * s.d + 5 * s.e + 6 * s.f + 7 * s.g + 8 * s.h; })");
    compare("8 targets", eight(gpu.upload(std::vector<std::int32_t>(40'000, 1))), {204 * 40'000});
    return concat("a pass reads ", samplers, " textures and writes 8");
}

std::string check_texture_size(const Context& gpu) {
    // A page of more than a quarter of the full size has the full width.
    const int64_t count = std::min(gpu.limits().page_elements() / 4 + 5, stream::memory_budget(gpu) / 16);
    const std::vector<std::uint32_t> found = arange<std::uint32_t>(gpu, count).to_vector();
    gpu.trim();
    for (int64_t i = 0; i < count; ++i)
        if (found[i] != i) throw Error(concat("element ", i, " of a count to ", count, " is ", found[i]));
    return concat("each of ", count, " elements in one texture has its own place");
}

std::string check_pages(const Context& gpu) {
    const Context small = with_limits(gpu, {.texture_side = 32, .pass_work = 5000});
    const std::vector<float> values = noise(101 * 103, 6);
    compare("a transpose", transpose(small.upload(values, {101, 103})),
            listed(101 * 103, [&](int64_t i) { return values[i % 101 * 103 + i / 101]; }));
    return "an array may span textures, and a pass may take several draws";
}

std::string check_repeats(const Context& gpu) {
    const auto x = gpu.upload(noise(300'001, 7));
    const float first = sum(x).item();
    const auto table = reshape(slice(x, {{.start = 1}}), {-1, 4}).evaluate();
    const std::vector<float> columns = sum(table, {.axis = 0}).to_vector();
    for (int round = 0; round < 8; ++round) {
        sum(gpu.upload(noise(300'001 - round, 8 + round))).evaluate();
        compare("the same sum again", sum(x), {first});
        compare("the same sums of columns again", sum(table, {.axis = 0}), {columns.begin(), columns.end()});
    }
    return "a result has the same bits whatever ran before";
}

} // namespace

std::vector<Check> property_checks() {
    return {{"transfers", check_transfers}, {"rounding", check_rounding},
            {"precise", check_precise},     {"nan", check_nan},
            {"integers", check_integers},   {"loops", check_loops},
            {"bindings", check_bindings},   {"texture-size", check_texture_size},
            {"pages", check_pages},         {"repeats", check_repeats}};
}

} // namespace tx::cli
