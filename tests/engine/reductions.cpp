#include "reference.hpp"

#include <texelate/ops/reduce/internal.hpp>

namespace test {
namespace {

using Values = std::vector<double>;

double p_norm(const Values& values, double p) {
    double sum = 0;
    for (double x : values) sum += std::pow(std::abs(x), p);
    return std::pow(sum, 1 / p);
}

double variance(const Values& values) {
    const double mean = total(values) / static_cast<double>(values.size());
    double sum = 0;
    for (double x : values) sum += (x - mean) * (x - mean);
    return sum / static_cast<double>(values.size());
}

/// Sum, norm, argmax and max fill the eight fields of one pass. The values repeat, so that there are ties.
void check_along(const tx::Context& context, const Lengths& shape, const std::vector<int>& axes) {
    INFO("shape ", to_text(tx::Shape(shape)), " along ", axes.size(), " axes from ", axes[0]);
    Host host = random_host(shape, 3, 1, 100);
    for (double& x : host.values) x = std::floor(x) * 0.1f, x = static_cast<float>(x);
    const auto x = upload(host, context);
    const auto sum = tx::sum(x, {.axis = axes});
    const auto norm = tx::norm(x, {.axis = axes});
    const auto place = tx::argmax(x, {.axis = axes});
    const auto most = tx::max(x, {.axis = axes});
    tx::evaluate(sum, norm, place, most);
    check_close(sum, reduce_along(host, axes, total).values, 1e-6);
    check_close(norm, reduce_along(host, axes, [](const Values& v) { return p_norm(v, 2); }).values, 1e-6);
    check_close(place, reduce_along(host, axes, first_greatest).values);
    check_close(most, reduce_along(host, axes, [](const Values& v) { return std::ranges::max(v); }).values);
}

} // namespace

TEST_CASE("whole-array reductions meet the contract at awkward lengths") {
    std::vector<int> sizes = awkward_sizes;
    if (!paged()) sizes.insert(sizes.end(), {(1 << 20) - 1, (1 << 24) + 1});
    for (int size : sizes) {
        INFO("length ", size);
        const std::vector<float> values = uniform(size, size, -1, 3);
        double sum = 0, magnitudes = 0, squares = 0;
        for (double x : values) sum += x, magnitudes += std::abs(x), squares += x * x;
        const auto x = gpu().upload(values);
        const auto least = std::min_element(values.begin(), values.end());
        const auto greatest = std::max_element(values.begin(), values.end());
        CHECK(close(tx::sum(x).item(), sum, 1e-6 * magnitudes));
        CHECK(close(tx::mean(x).item(), sum / size, 1e-6 * magnitudes / size));
        CHECK(close(tx::dot(x, x).item(), squares, 1e-6 * squares));
        CHECK(close(tx::norm(x).item(), std::sqrt(squares), 1e-6 * std::sqrt(squares)));
        const auto low = tx::min(x), high = tx::max(x);
        const auto at_low = tx::argmin(x), at_high = tx::argmax(x);
        tx::evaluate(low, high, at_low, at_high);
        CHECK(low.item() == *least);
        CHECK(high.item() == *greatest);
        CHECK(at_low.item() == least - values.begin());
        CHECK(at_high.item() == greatest - values.begin());
    }
}

TEST_CASE("equal terms, whose rounding errors all point one way, still sum accurately") {
    const int size = paged() ? 100'003 : 3'000'001;
    for (float value : {0.1f, 1.0000001f, 0.7777777f}) {
        const auto x = gpu().upload(std::vector<float>(size, value));
        CHECK(close(tx::sum(x).item(), double{value} * size, 2e-7 * value * size));
        CHECK(close(tx::norm(x).item(), value * std::sqrt(size), 2e-7 * value * std::sqrt(size)));
    }
}

TEST_CASE("reductions along axes") {
    for (const Lengths& shape :
         {Lengths{1, 1}, {3, 5}, {64, 64}, {65, 63}, {2, 9001}, {9001, 2}, {1100, 16}, {5, 4100}, {130, 132}})
        for (int axis : {0, 1}) check_along(gpu(), shape, {axis});
    if (!paged()) check_along(gpu(), {1061, 1000}, {0}); // Large enough for the unrolled pass.
    for (const std::vector<int>& axes : {std::vector{1}, {0, 1}, {1, 2}, {0, 2}, {0, 1, 3}, {3}})
        check_along(gpu(), {7, 40, 9, 8}, axes);

    const auto x = tx::zeros(gpu(), {2, 3, 4});
    CHECK(tx::sum(x, {.axis = -1}).shape() == tx::Shape{2, 3});
    CHECK(tx::sum(x, {.axis = {0, -1}, .keepdims = true}).shape() == tx::Shape{1, 3, 1});
    CHECK(tx::norm(x, {.ord = 3, .axis = 1}).shape() == tx::Shape{2, 4});
    check_throws<tx::ShapeError>([&] { tx::sum(x, {.axis = 3}); }, "sum: axis 3 is out of range");
    check_throws<tx::ShapeError>([&] { tx::max(x, {.axis = {1, -2}}); }, "max: axis -2 is repeated");
    check_throws<tx::ArgumentError>([&] { tx::norm(x, {.ord = nan}); }, "order");
    check_throws<tx::ShapeError>([&] { tx::dot(x, tx::zeros(gpu(), {1}), {.axis = 2}); },
                                 "dot: shapes (2, 3, 4) and (1,)");
}

TEST_CASE("reductions over pages of 256 elements") {
    const tx::Context tiny = limited({.texture_side = 8});
    CHECK(tx::sum(tiny.upload(std::vector<float>(1000, 1))).item() == 1000);
    for (const Lengths& shape : {Lengths{3, 700}, {700, 3}, {40, 200}, {2, 300}})
        for (int axis : {0, 1}) check_along(tiny, shape, {axis});
}

TEST_CASE("norms of every order") {
    const auto small = gpu().upload({3.f, 0.f, -4.f});
    const std::pair<double, double> cases[] = {{0, 2}, {1, 7}, {2, 5}, {inf, 4}, {-inf, 0}, {-1, 0}};
    for (const auto& [order, answer] : cases) CHECK(tx::norm(small, {.ord = order}).item() == answer);
    for (double scale : {1.0, 1e-30, 1e25}) {
        Host host = random_host({1001}, 5, -2, 2);
        for (double& x : host.values) x = static_cast<float>(x * scale);
        Values unit = host.values;
        for (double& x : unit) x /= scale;
        for (double p : {2.0, 3.0, 0.5, 0.25, 1.5, 40.0, -1.0, -2.5}) {
            INFO("order ", p, " at scale ", scale);
            check_close(tx::norm(upload(host), {.ord = p}), Values{scale * p_norm(unit, p)}, p == 2 ? 1e-6 : 1e-5);
        }
    }
    check_close(tx::norm(gpu().upload({3e20f, 4e20f})), Values{5e20}, 1e-6);
    check_close(tx::norm(gpu().upload({1e-30f, 1e30f, 0.f}), {.ord = 0.125}), Values{p_norm({1e-30, 1e30}, 0.125)},
                1e-5);
    const auto odd = gpu().upload({3e38f, 3e38f, 1.f, inf, inf, nan, 0.f, 0.f}, {4, 2});
    for (double p : {2.0, 3.0}) check_equal(tx::norm(odd, {.ord = p, .axis = 1}), {inf, inf, nan, 0});
}

TEST_CASE("variance is accurate far from zero") {
    Host host = random_host({3, 20001}, 6, -1.7f, 1.7f);
    for (double& x : host.values) x = static_cast<float>(x + 1e6);
    const Values expected = reduce_along(host, {1}, variance).values;
    check_close(tx::var(upload(host), {.axis = 1}), expected, 1e-4);
    check_close(tx::stddev(gpu().upload({1, 2, 3, 4}), {.ddof = 1}), Values{std::sqrt(5.0 / 3)}, 1e-6);
    check_equal(tx::var(gpu().upload({1.f, inf})), {nan});
}

TEST_CASE("NaN, infinities and padding") {
    const auto x = gpu().upload({1.f, 2.f, 3.f, nan, 5.f, 6.f}, {2, 3});
    check_equal(tx::max(x, {.axis = 0}), {nan, 5, 6});
    check_equal(tx::argmin(x, {.axis = 0}), {1, 0, 0});
    check_equal(tx::stack({tx::nansum(x), tx::nanprod(x), tx::nanmin(x), tx::nanmax(x)}), {17, 180, 1, 6});
    check_equal(tx::nanmean(x, {.axis = 1}), {2, 5.5});
    check_equal(tx::nanvar(x, {.axis = 0}), {0, 2.25, 2.25});
    check_equal(tx::norm(x, {.ord = 1, .axis = 1, .skip_nan = true}), {6, 11});
    CHECK(tx::nanargmax(x).item() == 5);
    check_equal(tx::nanargmin(x, {.axis = 1}), {0, 1});
    check_throws<tx::ArgumentError>([] { tx::nanargmax(gpu().upload({nan, nan})); }, "all NaN");
    CHECK(tx::max(gpu().upload({-3.f, -2.f, -1.f})).item() == -1);
    CHECK(tx::max(gpu().upload({-inf})).item() == -inf);
    CHECK(tx::min(gpu().upload({3e38f, 2e38f})).item() == 2e38f);
    CHECK(tx::argmin(gpu().upload({0.f, -0.f})).item() == 0);
    check_equal(tx::sum(gpu().upload({1.f, inf, inf, -inf}, {2, 2}), {.axis = 1}), {inf, nan});
    CHECK(tx::mean(gpu().upload({3e38f, 3e38f})).item() == 3e38f);
    check_close(tx::prod(gpu().upload({1e30f, 1e30f, 1e-30f, -1e-29f})), Values{-10}, 1e-6);
}

TEST_CASE("positions of extremes among signed zeros, infinities, NaN and ties") {
    const std::vector<float> pool{-inf, -3e38f, -1, -2e-38f, -0.f, 0, 2e-38f, 1, 3e38f, inf, nan, -nan};
    constexpr int rows = 500, columns = 12;
    const std::vector<int> picks = random_integers(rows * columns, 5, 0, 1000);
    std::vector<float> values;
    // Each row draws on three neighbours in the pool, so that any of them can be its extreme.
    for (int i = 0; i < rows * columns; ++i) values.push_back(pool[(i / columns + picks[i] % 3) % pool.size()]);
    Values least, greatest;
    for (auto row = values.begin(); row != values.end(); row += columns) {
        const auto end = row + columns, missing = std::find_if(row, end, [](float v) { return std::isnan(v); });
        least.push_back(static_cast<double>((missing != end ? missing : std::min_element(row, end)) - row));
        greatest.push_back(static_cast<double>((missing != end ? missing : std::max_element(row, end)) - row));
    }
    const auto x = gpu().upload(values, {rows, columns});
    const auto at_low = tx::argmin(x, {.axis = 1}), at_high = tx::argmax(x, {.axis = 1});
    tx::evaluate(at_low, at_high);
    check_close(at_low, least);
    check_close(at_high, greatest);
    // The reducer for arrays of 2^32 elements or more, which only a large GPU can reach through the public API.
    auto long_form = tx::reducers::position(tx::DType::float32, false, false, INT64_MAX);
    const auto halves = tx::detail::reduce_axes("argmin", std::move(long_form), x, {.axis = 1}, {});
    check_close(tx::detail::wide(halves).to_vector(), least);
}

TEST_CASE("the extremes of every texel of huge numbers, infinities and NaN") {
    const Values pool{-inf, -3e38f, 1, 3e38f, inf, nan};
    const Host host = tabulate({6, 6, 6, 6, 4}, [&](const Lengths& at) { return pool[at[at[4]]]; });
    const auto x = upload(host);
    for (const bool skip_nan : {false, true}) {
        const auto expected = [&](double sign) {
            const auto further = [&](double a, double b) {
                return !skip_nan && std::isunordered(a, b) ? nan : sign * std::fmax(sign * a, sign * b);
            };
            const auto extreme = [&](const Values& v) { return std::accumulate(v.begin(), v.end(), v[0], further); };
            return reduce_along(host, {4}, extreme).values;
        };
        check_equal(tx::min(x, {.axis = 4, .skip_nan = skip_nan}), expected(-1));
        check_equal(tx::max(x, {.axis = 4, .skip_nan = skip_nan}), expected(1));
    }
}

TEST_CASE("folds of an expression of many arrays") {
    for (const Lengths& shape : {Lengths{1, 1003}, {7, 132}, {9, 67}, {70, 5}, {3, 2}}) {
        INFO("shape ", to_text(tx::Shape(shape)));
        Host host = tabulate(shape, [](const Lengths&) { return 0.0; });
        tx::Array<float> x = tx::zeros(gpu(), shape);
        for (unsigned seed = 1; seed <= 5; ++seed) {
            Host term = random_host(shape, seed, 0, 100);
            for (std::size_t i = 0; i < term.values.size(); ++i)
                host.values[i] += term.values[i] = std::floor(term.values[i]);
            x = x + upload(term);
        }
        for (const int axis : {0, 1}) {
            check_equal(tx::sum(x, {.axis = axis}), reduce_along(host, {axis}, total).values);
            check_close(tx::argmax(x, {.axis = axis}), reduce_along(host, {axis}, first_greatest).values);
        }
    }
}

TEST_CASE("empty input") {
    const auto none = tx::zeros(gpu(), {0, 3});
    check_equal(tx::stack({tx::sum(none), tx::prod(none), tx::mean(none), tx::var(none), tx::norm(none, {.ord = 3})}),
                {0, 1, nan, nan, 0});
    check_equal(tx::sum(none, {.axis = 0}), {0, 0, 0});
    check_equal(tx::max(none, {.axis = 1}), {});
    CHECK(tx::count_nonzero(none).item() == 0);
    CHECK(tx::prod(none.astype<int>()).item() == 1);
    check_throws<tx::ShapeError>([&] { tx::max(none); }, "max: there are no elements");
    check_throws<tx::ShapeError>([&] { tx::argmin(none, {.axis = 0}); }, "argmin");
}

TEST_CASE("counts and integer sums are exact") {
    const int size = paged() ? 70'001 : 16'777'217;
    CHECK(tx::count_nonzero(tx::ones<bool>(gpu(), {size})).item() == size);
    const std::vector<int> values = random_integers(40'001, 8, INT32_MIN, 1'000'000);
    const auto x = gpu().upload(values);
    const std::int64_t exact = std::accumulate(values.begin(), values.end(), std::int64_t{0});
    CHECK(tx::sum(x).item() == exact);
    check_close(tx::sum(x).astype<float>(), std::vector{exact}, 2e-7);
    CHECK(tx::sum(gpu().upload({UINT32_MAX, UINT32_MAX})).item() == 2LL * UINT32_MAX);
    CHECK(tx::prod(gpu().upload({-100'000, 100'000, 3})).item() == -30'000'000'000);
    CHECK(tx::argmin(x).item() == std::min_element(values.begin(), values.end()) - values.begin());
    CHECK(tx::argmax(gpu().upload({5u, 4'000'000'000u, 7u})).item() == 1);
    const auto flags = gpu().upload({true, false, true, true, false, false}, {3, 2});
    check_equal(tx::sum(flags, {.axis = 0}), {2, 1});
    check_equal(tx::any(flags, {.axis = 1}), {1, 1, 0});
    check_equal(tx::all(flags, {.axis = 1}), {0, 1, 0});
}

// It needs 17 GiB of GPU memory.
TEST_CASE("counts and positions beyond 2^32" * doctest::skip(!std::getenv("TEXELATE_TEST_HUGE"))) {
    const std::int64_t size = (std::int64_t{1} << 32) + 5;
    const auto x = tx::concatenate({tx::ones(gpu(), {size - 3}), gpu().upload({0x1p31f, 0.f, 1.f})}).evaluate();
    CHECK(tx::sum(x).item() == static_cast<float>(0x1p32 + 0x1p31));
    CHECK(tx::argmax(x).item() == size - 3);
    CHECK(tx::argmin(x).item() == size - 2);
    CHECK(tx::count_if(x, [](auto v) { return v > 0; }) == size - 1);
    CHECK(tx::sum(x.astype<bool>()).item() == size - 1);
    CHECK(tx::is_sorted_until(x) == size - 2);
    check_equal(tx::copy_if(x, [](auto v) { return v != 1; }), {0x1p31, 0});
    check_equal(tx::slice(x, {{.start = -3, .step = -(std::int64_t{1} << 31)}}), {0x1p31, 1, 1});
}

} // namespace test
