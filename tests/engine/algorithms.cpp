// The Thrust algorithms, against the standard library.
#include "reference.hpp"

namespace test {
namespace {

/// Composition of maps x -> m x + c on 16-bit numbers, packed as (m, c). It is associative but does not commute.
const auto compose = [](auto f, auto g) {
    return ((f >> 16) * (g >> 16) << 16) | (((g >> 16) * (f & 0xffffu) + (g & 0xffffu)) & 0xffffu);
};

std::vector<unsigned> random_maps(int count) {
    const auto values = random_integers(count, count, 0, INT32_MAX);
    std::vector<unsigned> maps(values.begin(), values.end());
    for (unsigned& map : maps) map |= 0x10000u;
    return maps;
}

const std::vector<int> algorithm_sizes{1, 2, 5, 16, 17, 255, 257, 4097, 16385, 50'003};

} // namespace

TEST_CASE("Thrust's own examples") {
    const auto x = gpu().upload({1, 0, 2, 2, 1, 3});
    CHECK(tx::reduce(x) == 9);
    CHECK(tx::reduce(x, 1) == 10);
    CHECK(tx::reduce(x, 1, tx::maximum) == 3);
    CHECK(tx::reduce(x, 0.5f, std::plus<float>()) == 9.5f);
    CHECK(tx::reduce(gpu().upload({INT32_MAX, INT32_MAX}), std::int64_t{1} << 40) == (1LL << 40) + 2LL * INT32_MAX);
    CHECK(tx::minmax_element(x) == std::pair<std::int64_t, std::int64_t>{1, 5});
    CHECK(tx::minmax_element(gpu().upload({2, 7, 7, 2})) == std::pair<std::int64_t, std::int64_t>{0, 1});
    CHECK(tx::count(x, 2) == 2);
    CHECK(tx::find(x, 2) == 2);
    const auto [keys, sums] =
        tx::reduce_by_key(gpu().upload({1, 3, 3, 3, 2, 2, 1}), gpu().upload({9, 8, 7, 6, 5, 4, 3}));
    check_equal(keys, {1, 3, 2, 1});
    check_equal(sums, {9, 21, 9, 3});
    const auto a = gpu().upload({1.f, 2.f, 5.f}), b = gpu().upload({4.f, 1.f, 5.f});
    CHECK(tx::inner_product(a, b, 0.0f) == 31);
    CHECK(tx::inner_product(a, b, 0.0f, tx::maximum, [](auto p, auto q) { return abs(p - q); }) == 3);
    CHECK(tx::transform_reduce(gpu().upload({-1, 0, -2, -2, 1, -3}), tx::abs, 0, tx::maximum) == 3);
    CHECK(tx::is_sorted_until(gpu().upload({0, 1, 2, 3, 0, 1, 2, 3})) == 4);
    CHECK(tx::is_sorted(gpu().upload({3, 3, 1}), tx::greater));
    const auto even = [](auto v) { return v % 2 == 0; };
    CHECK(tx::is_partitioned(gpu().upload({2, 4, 6, 1, 3}), even));
    CHECK(!tx::is_partitioned(gpu().upload({1, 2, 3, 4}), even));
    CHECK(tx::equal(a, a));
    CHECK(!tx::equal(a, b));
    CHECK(tx::equal(a, b, [](auto p, auto q) { return abs(p - q) < 4; }));
    CHECK(tx::mismatch(a, b, tx::less) == 1);
    const auto entries = tx::minmax_element_by_key(b, a);
    CHECK((entries.first.position == 1 && entries.first.key == 1 && entries.first.value == 2 &&
           entries.second.value == 5));
    CHECK(tx::max_element_by_key(b, a, tx::greater).value == 2);
    CHECK(tx::min_element_by_key(b, a).value == 2);
    check_throws<tx::ShapeError>([&] { tx::inner_product(a, gpu().upload({1.f}), 0.f); }, "inner_product");
}

TEST_CASE("the algorithms on an empty array") {
    const auto none = tx::zeros<int>(gpu(), {0});
    const auto positive = [](auto v) { return v > 0; };
    CHECK(tx::all_of(none, positive));
    CHECK(!tx::any_of(none, positive));
    CHECK(tx::none_of(none, positive));
    CHECK(tx::is_sorted(none));
    CHECK(tx::reduce(none, 7, tx::minimum) == 7);
    CHECK(tx::min_element(none) == 0);
    CHECK(tx::find_if(none, positive) == 0);
    for (const auto& result :
         {tx::sort(none), tx::exclusive_scan(none), tx::copy_if(none, positive), tx::reduce_by_key(none, none).second})
        CHECK(result.to_vector().empty());
}

TEST_CASE("searches and selections") {
    for (int size : algorithm_sizes) {
        INFO("length ", size);
        const std::vector<int> values = random_integers(size, size, -500, 500);
        const auto x = gpu().upload(values);
        const auto by_square = [](auto a, auto b) { return a * a < b * b; };
        const auto rare = [](auto v) { return v > 470; };
        const auto begin = values.begin(), end = values.end();
        const auto [least, greatest] = tx::minmax_element(x, by_square);
        CHECK(least == std::min_element(begin, end, by_square) - begin);
        CHECK(greatest == std::max_element(begin, end, by_square) - begin);
        CHECK(tx::find_if(x, rare) == std::find_if(begin, end, rare) - begin);
        CHECK(tx::count_if(x, rare) == std::count_if(begin, end, rare));
        for (int limit : {470, -400, -501}) {
            std::vector<int> kept;
            const auto above = [limit](auto v) { return v > limit; };
            std::copy_if(begin, end, std::back_inserter(kept), above);
            check_close(tx::copy_if(x, above), kept);
        }
    }
    check_equal(tx::flatnonzero(gpu().upload({0.f, nan, 0.f, 2.f})), {1, 3});
}

TEST_CASE("scans keep their order and their accuracy") {
    for (int size : algorithm_sizes) {
        INFO("length ", size);
        std::vector<unsigned> maps = random_maps(size);
        const auto scanned = tx::inclusive_scan(gpu().upload(maps), compose);
        std::partial_sum(maps.begin(), maps.end(), maps.begin(), compose);
        check_close(scanned, maps);
        Host host = random_host({size}, 1);
        const auto sums = tx::inclusive_scan(upload(host));
        std::partial_sum(host.values.begin(), host.values.end(), host.values.begin());
        check_close(sums, host.values, 1e-6);
    }
    check_equal(tx::exclusive_scan(gpu().upload({1, 0, 2, 2, 1, 3}), 4), {4, 5, 5, 7, 9, 10});
    const Host host = random_host({37, 531}, 2);
    for (int axis : {0, 1}) {
        std::vector<double> expected = host.values;
        for (std::size_t i = 0, step = axis == 0 ? 531 : 1; i < expected.size(); ++i)
            if (axis == 0 ? i >= step : i % 531 > 0) expected[i] += expected[i - step];
        check_close(tx::cumsum(upload(host), axis), expected, 1e-6);
    }
}

TEST_CASE("sorting is stable") {
    for (const tx::Shape& shape : {tx::Shape{1}, {2}, {7}, {9}, {257}, {2049}, {4097}, {50'003}, {5, 3}, {300, 61}}) {
        INFO("shape ", to_text(shape));
        const std::vector<int> keys = random_integers(static_cast<int>(shape.size()), 1, -300, 300);
        const auto by_tens = [](auto a, auto b) { return (a >> 3) > (b >> 3); };
        std::vector<int> order(keys.size()), sorted;
        std::iota(order.begin(), order.end(), 0);
        for (auto row = order.begin(); row != order.end(); row += shape[-1])
            std::stable_sort(row, row + shape[-1], [&](int a, int b) { return by_tens(keys[a], keys[b]); });
        for (int i : order) sorted.push_back(keys[i]);
        const auto result =
            tx::sort_by_key(gpu().upload(keys, shape), tx::reshape(tx::arange(gpu(), shape.size()), shape), by_tens);
        check_close(result.first, sorted);
        check_close(result.second, order);
    }
    const auto x = gpu().upload({2.f, nan, -inf, 7.f, 2.f});
    check_equal(tx::sort(x), {-inf, 2, 2, 7, nan});
    check_equal(tx::argsort(x), {2, 0, 4, 3, 1});
    check_equal(tx::top_k(x, 3).indices, {1, 3, 0});
    check_equal(tx::top_k(x, 2, false).values, {-inf, 2});
    check_equal(tx::searchsorted(tx::sort(x), x, true), {3, 5, 1, 4, 3});
    check_throws<tx::ArgumentError>([&] { tx::top_k(x, 6); }, "k is 6");
}

TEST_CASE("reduce_by_key with short, long and mixed runs") {
    for (int longest : {1, 200, 30'000}) {
        INFO("runs of up to ", longest);
        std::vector<int> keys, firsts;
        for (int length : random_integers(40'000, 1, 1, longest)) {
            if (keys.size() >= 40'000) break;
            firsts.push_back(2 * static_cast<int>(firsts.size() % 3));
            for (int i = 0; i < length; ++i) keys.push_back(firsts.back() + i % 2);
        }
        const std::vector<unsigned> maps = random_maps(static_cast<int>(keys.size()));
        const auto same = [](auto a, auto b) { return a >> 1 == b >> 1; };
        std::vector<unsigned> expected;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (i == 0 || !same(keys[i - 1], keys[i])) {
                expected.push_back(maps[i]);
            } else {
                expected.back() = compose(expected.back(), maps[i]);
            }
        }
        const auto result = tx::reduce_by_key(gpu().upload(keys), gpu().upload(maps), same, compose);
        check_close(result.first, firsts);
        check_close(result.second, expected);
    }
}

TEST_CASE("sums by group") {
    for (const Lengths& shape : {Lengths{1, 1}, {20'001, 3}, {3000, 8}, {70, 1030}, {2003, 524}}) {
        INFO("shape ", to_text(tx::Shape(shape)));
        const int count = 40;
        const Host host = random_host(shape, 1);
        std::vector<int> labels = random_integers(static_cast<int>(shape[0]), 2, -1, 100), sizes(count);
        std::vector<double> sums(count * shape[1]);
        for (std::int64_t row = 0; row < shape[0]; ++row) {
            int& label = labels[row];
            label = label > count ? 7
                    : label == 3  ? 4
                                  : label; // One huge group and an empty one; -1 and 40 are in none.
            if (label < 0 || label == count) continue;
            ++sizes[label];
            for (std::int64_t j = 0; j < shape[1]; ++j) sums[label * shape[1] + j] += host.at({row, j});
        }
        const tx::Groups groups(gpu().upload(labels), count);
        check_close(groups.sizes(), sizes);
        check_close(groups.sum(upload(host)), sums, 1e-6);
    }
}

TEST_CASE("histograms") {
    const std::vector<float> values = uniform(20'001, 1, -1, 2);
    for (int bins : {3, 100}) {
        const tx::Histogram actual = tx::histogram(gpu().upload(values), bins);
        CHECK(actual.edges.front() == *std::min_element(values.begin(), values.end()));
        CHECK(actual.edges.back() == *std::max_element(values.begin(), values.end()));
        std::vector<std::int64_t> expected(bins);
        for (float x : values)
            ++expected[std::upper_bound(actual.edges.begin(), actual.edges.end() - 1, x) - actual.edges.begin() - 1];
        check_close(actual.counts, expected);
    }
    check_close(tx::histogram(gpu().upload({nan, 0.f, 1.f, 2.f, 3.f}), {0, 1, 2}).counts, {1, 2});
    check_close(tx::histogram(gpu().upload({33554431, 33554432, INT32_MAX}), {-3e9f, 33554432, 3e9f}).counts, {1, 2});
    check_throws<tx::ArgumentError>([] { tx::histogram(gpu().upload({nan})); }, "not finite");
}

} // namespace test
