// The elementwise functions and conversions of 64-bit integers against the host's 128-bit arithmetic.
#include "one_run.hpp"

#include <support/gpu.hpp>

#include <algorithm>
#include <functional>

namespace test {
namespace {

__extension__ using Wide = __int128;
template <class T> using Range = std::numeric_limits<T>;

/// The neighbours of the powers of two at which a word, a shift, a float or a double ends, with both signs.
template <class T> std::vector<T> edge_integers() {
    std::vector<T> values;
    for (const int power : {0, 2, 5, 6, 20, 24, 31, 32, 53, 62, 63})
        for (const int step : {-1, 0, 1})
            for (const int sign : {1, -1}) values.push_back(static_cast<T>(sign * ((Wide{1} << power) + step)));
    return values;
}

/// An integer of any length and sign.
template <class T> T random_integer(std::mt19937_64& random) {
    const std::uint64_t bits = random(), choice = random(), size = bits >> (choice % 64);
    return static_cast<T>(choice / 64 % 3 == 0 ? 0 - size : size);
}

template <class T> std::vector<T> test_integers() {
    std::vector<T> values = edge_integers<T>();
    std::mt19937_64 random(1);
    for (int i = 0; i < 1001; ++i) values.push_back(random_integer<T>(random));
    // Ties between floats and between doubles, and their neighbours, which rounding twice gets wrong.
    for (int top = 25; top < 64; ++top)
        for (const int digits : {24, 53})
            for (const int halves : {1, 3})
                for (const int step : {-1, 0, 1})
                    if (top > digits)
                        values.push_back(static_cast<T>((Wide{1} << top) + (Wide{halves} << (top - digits)) + step));
    return values;
}

/// An operation, and its result before wrapping.
struct IntegerCase {
    const char* name;
    std::function<Wide(Wide, Wide)> reference;
};

template <class T> struct Operands {
    std::vector<T> as, bs;

    Operands() {
        for (const T a : edge_integers<T>())
            for (const T b : edge_integers<T>()) add(a, b);
        std::mt19937_64 random(2);
        for (int i = 0; i < 1001; ++i) {
            const T a = random_integer<T>(random), b = random_integer<T>(random);
            add(a, b);
            add(a, i % 70);
            // An estimated quotient is hardest to correct beside a multiple of the divisor.
            if (b != 0) add(Wide{a} / b * b - i % 2, b);
        }
    }
    void add(Wide a, Wide b) {
        as.push_back(static_cast<T>(a));
        bs.push_back(static_cast<T>(b));
    }

    /// Checks operations whose results are Rs. They are joined, so that they share a program.
    template <class R = T> void check(const std::vector<IntegerCase>& cases) const {
        const tx::AnyArray a = gpu().upload_as<T>(as), b = gpu().upload_as<T>(bs);
        std::vector<tx::AnyArray> parts;
        parts.reserve(cases.size());
        for (const IntegerCase& c : cases)
            parts.push_back(tx::dynamic::apply(c.name, tx::graph::operation(c.name).arity == 2 ? std::vector{a, b}
                                                                                               : std::vector{a}));
        const auto results = tx::Array<R>(tx::dynamic::concatenate(parts)).to_vector();
        REQUIRE(results.size() == cases.size() * as.size());
        for (std::size_t k = 0; k < cases.size(); ++k) {
            const auto actual = [&](std::size_t i) -> R { return results[k * as.size() + i]; };
            const auto expected = [&](std::size_t i) { return static_cast<R>(cases[k].reference(as[i], bs[i])); };
            std::size_t i = 0;
            while (i + 1 < as.size() && actual(i) == expected(i)) ++i;
            CHECK_MESSAGE(actual(i) == expected(i), std::string(cases[k].name), "(", as[i], ", ", bs[i], ")");
        }
    }
};

Wide product(Wide a, Wide b) {
    const std::uint64_t wrapped = static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
    return wrapped;
}

Wide floor_quotient(Wide a, Wide b) { return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0)); }

Wide whole_power(Wide base, Wide exponent) {
    if (exponent < 0 && base != 1 && base != -1) return 0;
    Wide result = 1;
    for (; exponent != 0; exponent /= 2, base = product(base, base))
        if (exponent % 2 != 0) result = product(result, base);
    return result;
}

/// What astype gives: C++'s conversion, except that a float saturates and NaN becomes 0.
template <class To, class From> To converted(From x) {
    if constexpr (std::floating_point<From> && std::integral<To>) {
        if (std::isnan(x)) return 0;
        const auto whole = static_cast<Wide>(std::clamp<From>(x, -1e30f, 1e30f));
        return static_cast<To>(std::clamp<Wide>(whole, Range<To>::min(), Range<To>::max()));
    } else {
        return static_cast<To>(x);
    }
}

template <class To, class From> void check_conversion(const std::vector<From>& values) {
    const auto results =
        tx::Array<To>(tx::dynamic::astype(gpu().upload_as<From>(values), tx::dtype_of<To>)).to_vector();
    REQUIRE(results.size() == values.size());
    std::size_t i = 0;
    while (i + 1 < values.size() && results[i] == converted<To, From>(values[i])) ++i;
    const To actual = results[i], expected = converted<To, From>(values[i]);
    CHECK_MESSAGE(+actual == +expected, +values[i], " as ", tx::to_text(tx::dtype_of<To>));
}

template <class F> std::vector<F> test_floats() {
    std::vector<F> values{0.5, 0.999f, 1.5, 1e-30f, 1e30f, Range<F>::max(), inf, nan};
    for (const std::uint64_t whole : test_integers<std::uint64_t>()) {
        const auto x = static_cast<F>(whole);
        values.insert(values.end(), {x, std::nextafter(x, F{1}), x * F{1.37f}});
    }
    for (const F x : std::vector(values)) values.push_back(-x);
    return values;
}

} // namespace

TEST_CASE_TEMPLATE("64-bit integers wrap and round as numpy's do" * in_one_run(), T, std::int64_t, std::uint64_t) {
    const Operands<T> x;
    x.check({{"add", std::plus{}},
             {"subtract", std::minus{}},
             {"multiply", product},
             {"square", [](Wide a, Wide) { return product(a, a); }},
             {"negative", [](Wide a, Wide) { return -a; }},
             {"abs", [](Wide a, Wide) { return a < 0 ? -a : a; }},
             {"sign", [](Wide a, Wide) { return (a > 0) - (a < 0); }},
             {"minimum", [](Wide a, Wide b) { return std::min(a, b); }},
             {"maximum", [](Wide a, Wide b) { return std::max(a, b); }},
             {"floor_divide", floor_quotient},
             {"remainder", [](Wide a, Wide b) { return b == 0 ? 0 : a - b * floor_quotient(a, b); }},
             {"pow", whole_power},
             {"floor", [](Wide a, Wide) { return a; }},
             {"ceil", [](Wide a, Wide) { return a; }},
             {"trunc", [](Wide a, Wide) { return a; }},
             {"round", [](Wide a, Wide) { return a; }}});
}

TEST_CASE_TEMPLATE("64-bit integers compare and shift across their words" * in_one_run(), T, std::int64_t,
                   std::uint64_t) {
    const Operands<T> x;
    x.template check<bool>({{"equal_to", std::equal_to{}},
                            {"not_equal_to", std::not_equal_to{}},
                            {"less", std::less{}},
                            {"less_equal", std::less_equal{}},
                            {"greater", std::greater{}},
                            {"greater_equal", std::greater_equal{}}});
    x.check({{"bitwise_and", std::bit_and{}},
             {"bitwise_or", std::bit_or{}},
             {"bitwise_xor", std::bit_xor{}},
             {"bitwise_invert", [](Wide a, Wide) { return ~a; }},
             {"bitwise_left_shift", [](Wide a, Wide b) { return b < 0 || b > 63 ? 0 : a << b; }},
             {"bitwise_right_shift", [](Wide a, Wide b) { return a >> (b < 0 || b > 64 ? 64 : b); }}});
}

TEST_CASE_TEMPLATE("64-bit integers convert to and from the other types" * in_one_run(), T, std::int64_t,
                   std::uint64_t) {
    const std::vector<T> values = test_integers<T>();
    using Other = std::conditional_t<std::is_signed_v<T>, std::uint64_t, std::int64_t>;
    check_conversion<Other>(values);
    check_conversion<std::int32_t>(values);
    check_conversion<std::uint32_t>(values);
    check_conversion<std::int8_t>(values);
    check_conversion<bool>(values);
    check_conversion<float>(values);
    check_conversion<double>(values);
    check_conversion<T>(test_integers<std::int32_t>());
    check_conversion<T>(test_integers<std::uint32_t>());
    check_conversion<T>(std::vector{true, false, true});
    check_conversion<T>(test_floats<float>());
    check_conversion<T>(test_floats<double>());
}

} // namespace test
