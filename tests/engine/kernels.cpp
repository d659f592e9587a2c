// Users' own lambdas and GLSL.
#include "reference.hpp"

namespace test {

TEST_CASE("a lambda may capture numbers, and in a map arrays too") {
    const auto x = gpu().upload({1.f, 4.f, 9.f});
    const auto middle = tx::mean(x);
    check_equal(tx::transform(x, [&](auto v) { return where(v > middle, sqrt(v), -v); }), {-1, -4, 3});
    check_equal(tx::transform(x, [](auto) { return 2; }), {2, 2, 2});
    const float cap = 10;
    CHECK(tx::reduce(x, 0.f, [=](auto a, auto b) { return tx::minimum(a + b, cap); }) == 10);
    check_throws<tx::ArgumentError>([&] { tx::reduce(x, 0.f, [&](auto a, auto b) { return a + b + middle; }); },
                                    "not arrays");
}

TEST_CASE("GLSL maps fuse, and keep their names to themselves") {
    const tx::GlslFunction<float> first(
        "#define TWO 2.0\nconst float k = TWO, T = 1.0;\nfloat help(float x) { return k * x; }\n"
        "float kernel(in float x, int n) { return help(x) + tx_pow(-k, float(n)) * T; } // caf\xC3\xA9 \\");
    const tx::GlslFunction<bool> second(
        "float help(float x) { return -x; }\r\nbool kernel(float x) { return help(x) > 0.0; }");
    const auto x = gpu().upload({1.f, 2.f, 3.f, 4.f, 5.f});
    CHECK(passes_of([&] { check_equal(tx::where(second(first(x, 3)), 0, first(x, 3)), {0, 0, 0, 0, 2}); }) == 1);
    CHECK(tx::count_if(x - 3, second) == 2);
}

TEST_CASE("GLSL reducers") {
    const Host host = random_host({3, 7001}, 1, -5, 5);
    const tx::GlslReducer<float> spread(R"(
        struct State { float low, high; };
        State lift(float x) { return State(x, x); }
        State combine(State a, State b) { return State(min(a.low, b.low), max(a.high, b.high)); }
        float finish(State s) { return s.high - s.low; })");
    auto range = [](const std::vector<double>& v) {
        return *std::max_element(v.begin(), v.end()) - *std::min_element(v.begin(), v.end());
    };
    check_close(spread(upload(host), {.axis = 1}), reduce_along(host, {1}, range).values, 1e-7);
    const tx::GlslReducer<int> parity("int combine(int a, int b) { return a ^ b; }");
    CHECK(parity(tx::arange(gpu(), 40'001)).item() == 40'000);
}

TEST_CASE("GLSL that loops gives the right answer, or an error that names the driver's cap") {
    const tx::GlslFunction<float> f("float f(float x) { for (int i = 0; i < 10000; ++i) x += 1.0; return x; }");
    check_equal(f(f(tx::zeros(gpu(), {8}))), std::vector<double>(8, 20'000));
    check_equal(tx::sum(f(tx::zeros(gpu(), {1000}))), {1e7});

    // Adding in steps of 1 takes as many laps as the second operand says.
    const std::string add = "float add(float a, float b) { while (b > 0.0) a += 1.0, b -= 1.0; return a; }";
    const tx::GlslFunction<float> slow_add(add, "slow.glsl");
    const tx::GlslReducer<float> slow_sum(add, "slow.glsl");
    const tx::GlslReducer<float> slow_lift(add + R"(
        struct State { float total; };
        State lift(float x) { return State(add(0.0, x)); }
        State combine(State a, State b) { return State(a.total + b.total); }
        float finish(State s) { return s.total; })",
                                           "slow.glsl");
    const auto right_or_refused = [](const tx::Array<float>& x, const std::vector<double>& expected, bool may_refuse) {
        try {
            x.evaluate();
        } catch (const tx::LimitError& error) {
            const std::string message = error.what();
            CHECK(may_refuse);
            CHECK((message.starts_with("slow.glsl: ") && message.find("65,535") != std::string::npos));
            CHECK(!x.evaluated());
            return;
        }
        check_equal(x, expected);
    };
    // Only one element in the middle is slow, so a single invocation meets the cap.
    for (const float laps : {100.f, 15'000.f, 65'530.f, 65'536.f, 70'000.f}) {
        INFO(laps, " laps");
        const bool may_refuse = laps > 100 && on_llvmpipe(gpu());
        std::vector<float> host(301);
        host[150] = laps;
        std::vector<double> running(host.size());
        std::partial_sum(host.begin(), host.end(), running.begin());
        const auto x = gpu().upload(host);
        right_or_refused(slow_add(0, x), {host.begin(), host.end()}, may_refuse && laps > 15'000);
        right_or_refused(slow_sum(x), {laps}, may_refuse);
        right_or_refused(slow_lift(x), {laps}, may_refuse);
        right_or_refused(tx::inclusive_scan(x, slow_add), running, may_refuse);
    }
}

TEST_CASE("a compile error points at the user's own line") {
    const auto x = gpu().upload({1.f});
    auto fails = [&](const char* source, const char* words) {
        check_throws<tx::CompileError>([&] { tx::GlslFunction<float>(source, "mine.glsl")(x).item(); }, words);
    };
    fails("/* two\nlines */\nfloat f(float x) {\n    return x + missing;\n}", "mine.glsl:4:");
    fails("float f(float x) {\n    return (x;\n}", "mine.glsl:2: error: this '(' is never closed");
    fails("float f(float x) { return x; }\n}", "mine.glsl:2:");
    fails("\n#version 330\nfloat f(float x) { return x; }", "mine.glsl:2:");
    fails("vec2 f(float x) { return vec2(x); }", "'vec2'");
    fails("x * 2.0", "expected a function");
    check_throws<tx::CompileError>(
        [] { tx::GlslReducer<float>("struct State { float s; };\nState lift(float x) { return State(x); }"); },
        "combine");
    check_throws<tx::ArgumentError>([&] { tx::GlslFunction<float>("float f(float x) { return x; }")(x, x); },
                                    "takes 1");
    check_equal(x + 1, {2});
}

} // namespace test
