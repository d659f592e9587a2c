// Scans and keyed reductions take their elements in blocks, whose totals may be out of range when no result is.
#include "reference.hpp"

namespace test {
namespace {

/// Powers of two whose running product swings between 2^-100 and 2^100, so that a few neighbours can make 2^200.
std::vector<float> swinging_factors(int count) {
    std::vector<float> factors;
    int before = 0;
    for (const int level : random_integers(count, 1, -2, 2)) {
        const int step = std::clamp(50 * level - before, -100, 100);
        factors.push_back(std::ldexp(level == 1 ? -1.0f : 1.0f, step));
        before += step;
    }
    return factors;
}

template <class Op> std::vector<double> running(const std::vector<float>& values, Op op) {
    std::vector<double> totals(values.begin(), values.end());
    std::partial_sum(totals.begin(), totals.end(), totals.begin(), op);
    return totals;
}

} // namespace

TEST_CASE("a fused chain keeps its order, as if each step were stored") {
    const auto x = gpu().upload(std::vector(8, 0x1p100f));
    const auto tiny = gpu().upload(std::vector(8, 0x1p-80f)), huge = (1 / tiny).evaluate();
    check_equal(x * 0x1p-80f * 0x1p-80f, std::vector(8, 0x1p-60));
    check_equal(x * tiny * tx::at(tiny, 0), std::vector(8, 0x1p-60));
    check_equal(tiny * huge * huge * tiny, std::vector(8, 1.0));
    check_equal(x / huge / 0x1p80f * huge, std::vector(8, 0x1p20));
    check_equal(tx::square(x * tiny) * tx::sqrt(tiny * 4) * tx::exp2(tiny), std::vector(8, 2.0));
    check_equal(tx::hypot(x * tiny, 0.0f) * tiny, std::vector(8, 0x1p-60));
    check_equal(tiny + huge - tx::at(huge, 0) + tiny + 1 - 1, std::vector(8, 0.0));
    CHECK(tx::dot(x * 0x1p-80f, tiny * 0x1p-40f).item() == 0x1p-97f);
    CHECK(tx::norm(tx::slice(x * tiny, {{0, 4}}) * 0x1p-80f).item() == 0x1p-59f);
    CHECK(std::signbit((tx::at(x, 0) * -0.0f).item()));
    CHECK(!std::signbit((tx::at(x, 0) * 0.0f).item()));
}

TEST_CASE("a running product overflows only where its answer does") {
    check_equal(tx::inclusive_scan(tx::arange<float>(gpu(), 300), tx::multiplies), std::vector<double>(300));
    for (const int count : {7, 300, 40'003}) {
        const std::vector<float> factors = swinging_factors(count);
        std::vector<double> expected = running(factors, std::multiplies{});
        const auto x = gpu().upload(factors);
        check_equal(tx::inclusive_scan(x, [](auto a, auto b) { return b * a; }), expected);
        expected.insert(expected.begin(), 1);
        expected.pop_back();
        check_equal(tx::exclusive_scan(x, 1, std::multiplies<float>{}), expected);
    }
    check_equal(tx::inclusive_scan(gpu().upload({0x1p100f, -0x1p100f, 0x1p-120f, inf, 0.0f, 1.0f}), tx::multiplies),
                {0x1p100, -inf, -0x1p80, -inf, nan, nan});
}

TEST_CASE("a product from an initial value, or by key, overflows only if its answer does") {
    const auto huge = gpu().upload({0x1p100f, 0x1p100f});
    CHECK(tx::reduce(huge, 0x1p-120f, tx::multiplies) == 0x1p80f);
    CHECK(tx::reduce(huge, 0.0f, tx::multiplies) == 0);
    CHECK(tx::reduce(gpu().upload({1 << 20, -(1 << 20)}), std::int64_t{3}, tx::multiplies) == -(std::int64_t{3} << 40));

    // Each run climbs far beyond float32 and comes back. The long ones cross the pages of a paged run.
    std::vector<int> keys;
    std::vector<float> values;
    std::vector<double> expected;
    for (const int half : {2, 150, 20'000, 1, 9'000}) {
        values.insert(values.end(), half, 0x1p100f);
        values.insert(values.end(), half, 0x1p-100f);
        values.push_back(static_cast<float>(half == 150 ? 0 : half));
        expected.push_back(values.back());
        keys.resize(values.size(), half);
    }
    check_equal(tx::reduce_by_key(gpu().upload(keys), gpu().upload(values), tx::equal_to, tx::multiplies).second,
                expected);
}

TEST_CASE("a running sum overflows only where its answer does") {
    for (const int count : {7, 300, 40'003}) {
        std::vector<float> terms;
        int before = 0;
        for (const int level : random_integers(count, 2, -3, 3)) {
            const int step = std::clamp(level - before, -3, 3);
            terms.push_back(static_cast<float>(step) * 0x1p126f);
            before += step;
        }
        check_equal(tx::cumsum(gpu().upload(terms), 0), running(terms, std::plus{}));
    }
    check_equal(tx::cumsum(gpu().upload({1e-37f, 0x1p127f, 0x1p127f, -0x1p127f, -inf, inf}), 0),
                {1e-37f, 0x1p127, inf, 0x1p127, -inf, nan});
}

TEST_CASE("evenly spaced values are in range although their step or their span is not") {
    check_close(tx::linspace(gpu(), -3e38, 3e38, 5), std::vector<double>{-3e38, -1.5e38, 0, 1.5e38, 3e38}, 1e-7, 1e25);
    check_close(tx::arange<float>(gpu(), 1e-36, 1.0035e-36, 1e-39),
                std::vector<double>{1e-36, 1.001e-36, 1.002e-36, 1.003e-36}, 1e-7);
}

} // namespace test
