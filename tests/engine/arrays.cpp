// Making, moving and rearranging arrays.
#include "reference.hpp"

#include <array>
#include <clocale>

namespace test {
namespace {

/// Philox4x32-10 from its published description.
std::array<std::uint32_t, 4> philox(std::uint64_t position, std::uint64_t seed) {
    std::array<std::uint32_t, 4> c{static_cast<std::uint32_t>(position), static_cast<std::uint32_t>(position >> 32), 0,
                                   0};
    std::array<std::uint32_t, 2> key{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)};
    for (int round = 0; round < 10; ++round, key[0] += 0x9E3779B9, key[1] += 0xBB67AE85) {
        const std::uint64_t a = std::uint64_t{0xD2511F53} * c[0], b = std::uint64_t{0xCD9E8D57} * c[2];
        c = {static_cast<std::uint32_t>(b >> 32) ^ c[1] ^ key[0], static_cast<std::uint32_t>(b),
             static_cast<std::uint32_t>(a >> 32) ^ c[3] ^ key[1], static_cast<std::uint32_t>(a)};
    }
    return c;
}

} // namespace

TEST_CASE("every type makes the round trip at awkward sizes") {
    std::vector<int> sizes = awkward_sizes;
    sizes.insert(sizes.end(), {0, paged() ? 300'001 : 9'000'001}); // The last fills more than one staging buffer.
    for (int size : sizes) {
        INFO("length ", size);
        std::vector<int> integers(size);
        for (int i = 0; i < size; ++i) integers[i] = static_cast<int>(i * 2654435761u);
        CHECK((gpu().upload(integers).to_vector() == integers));
        if (size > 200'000) continue;
        const std::vector<float> floats = uniform(size, 1, -1e30f, 1e30f);
        const std::vector<unsigned> naturals(integers.begin(), integers.end());
        std::vector<bool> flags(size);
        for (int i = 0; i < size; ++i) flags[i] = integers[i] < 0;
        CHECK((gpu().upload(floats).to_vector() == floats));
        CHECK((gpu().upload(naturals).to_vector() == naturals));
        CHECK((gpu().upload(flags).to_vector() == flags));
    }
    check_throws<tx::ShapeError>([] { gpu().upload({1.f, 2.f}, {3}); }, "2 values do not fill shape (3,)");
    check_throws<tx::ShapeError>([] { tx::zeros(gpu(), {2, -1}); }, "negative length");
    check_throws<tx::ShapeError>([] { tx::zeros(gpu(), {2}).item(); }, "item");
    check_throws<tx::ArgumentError>([] { tx::Array<float>() + 1; }, "no value");
}

TEST_CASE("constants are not printed into shaders, so no locale can change them") {
    for (const char* name : {"de_DE.UTF-8", "fr_FR.UTF-8"})
        if (std::setlocale(LC_NUMERIC, name)) break;
    for (float value : {1e30f, -inf, nan, 0.5f}) check_equal(tx::full(gpu(), {3}, value), {value, value, value});
    std::setlocale(LC_NUMERIC, "C");
}

TEST_CASE("ranges and identities") {
    check_equal(tx::arange(gpu(), 10, 0, -3), {10, 7, 4, 1});
    check_equal(tx::arange(gpu(), 3, 3), {});
    check_equal(tx::eye(gpu(), 2, 3, 1), {0, 1, 0, 0, 0, 1});
    check_equal(tx::linspace(gpu(), -1, 0, 5), {-1, -0.75, -0.5, -0.25, 0});
    check_close(tx::arange<float>(gpu(), 0.5, 7000, 0.1),
                tabulate({69995}, [](const Lengths& i) { return 0.5 + 0.1 * i[0]; }).values, 6e-8);
    check_throws<tx::ArgumentError>([] { tx::arange(gpu(), 0, 1, 0); }, "arange");
    check_throws<tx::ArgumentError>([] { tx::arange(gpu(), 0, 3e9); }, "int32");
}

TEST_CASE("random numbers depend only on the seed and the position") {
    CHECK(philox(0, 0)[0] == 0x6627e8d5); // The generator's published test vector.
    const std::uint64_t seed = 0x123456789abcdef;
    const int size = 50'000;
    check_equal(tx::random_bits(gpu(), {500, 100}, seed),
                tabulate({size}, [&](const Lengths& i) { return philox(i[0], seed)[0]; }).values);
    check_equal(tx::random_uniform(gpu(), {size}, 7),
                tabulate({size}, [](const Lengths& i) { return (philox(i[0], 7)[0] >> 8) * 0x1p-24; }).values);
    std::vector<float> normal = tx::random_normal(gpu(), {size}, 1).to_vector();
    const auto box_muller = [](const Lengths& i) {
        const auto words = philox(i[0], 1);
        const float u = (static_cast<float>(words[1]) + 0.5f) * 0x1p-32f;
        const float angle = static_cast<float>(words[2] >> 8) * (6.28318531f * 0x1p-24f);
        return std::sqrt(-2 * std::log(double{u})) * std::cos(double{angle});
    };
    check_close(normal, tabulate({size}, box_muller).values, 6e-7);
    std::sort(normal.begin(), normal.end());
    double gap = 0;
    for (int i = 0; i < size; ++i)
        gap = std::max(gap, std::abs(0.5 * std::erfc(-normal[i] / std::sqrt(2.0)) - (i + 0.5) / size));
    CHECK(gap < 1.63 / std::sqrt(size)); // Kolmogorov and Smirnov's test at 1%.
}

TEST_CASE("views of a matrix that crosses pages") {
    const Host host = random_host({131, 260}, 1);
    const auto x = upload(host);
    auto expect = [&](const tx::Array<float>& actual, const Lengths& shape,
                      const std::function<Lengths(std::int64_t, std::int64_t)>& source) {
        CHECK(actual.shape() == tx::Shape(shape));
        check_equal(actual, tabulate(shape, [&](const Lengths& i) { return host.at(source(i[0], i[1])); }).values);
    };
    expect(tx::transpose(x), {260, 131}, [](auto i, auto j) { return Lengths{j, i}; });
    expect(tx::slice(x, {{1, -1}, {4, 1000}}), {129, 256}, [](auto i, auto j) { return Lengths{i + 1, j + 4}; });
    expect(tx::slice(x, {{.step = -2}, {3, 251}}), {66, 248}, [](auto i, auto j) {
        return Lengths{130 - 2 * i, j + 3};
    });
    expect(tx::roll(x, -7, 1), {131, 260}, [](auto i, auto j) { return Lengths{i, (j + 7) % 260}; });
    expect(tx::concatenate({x, x, x, x, x, x}), {786, 260}, [](auto i, auto j) { return Lengths{i % 131, j}; });
    expect(tx::broadcast_to(tx::at(x, -1), {70, 260}), {70, 260}, [](auto, auto j) { return Lengths{130, j}; });
    expect(tx::expand_dims(tx::diagonal(x), 1), {131, 1}, [](auto i, auto) { return Lengths{i, i}; });
    const std::vector<int> rows = random_integers(90, 2, -131, 130);
    expect(tx::take(x, gpu().upload(rows), {.axis = 0}), {90, 260}, [&](auto i, auto j) {
        return Lengths{(rows[i] + 131) % 131, j};
    });
    const std::vector<int> columns = random_integers(131 * 3, 3, -300, 600);
    expect(tx::take_along_axis(x, gpu().upload(columns, {131, 3}), 1, tx::Bounds::wrap), {131, 3}, [&](auto i, auto j) {
        return Lengths{i, (columns[3 * i + j] + 520) % 260};
    });
}

TEST_CASE("broadcasting never reads padding") {
    check_equal(gpu().upload({1.f, 1.f, 1.f, 1.f}, {2, 2}) / gpu().upload({2.f}), {.5, .5, .5, .5});
}

TEST_CASE("an array is a value: assignment leaves pending expressions alone") {
    auto x = gpu().upload({1.f, 2.f, 3.f, 4.f, 5.f, 6.f}, {2, 3});
    const auto pending = x + 1;
    x.assign({{1, 2}, {.step = -2}}, gpu().upload({7.f, 8.f}));
    check_equal(x, {1, 2, 3, 8, 5, 7});
    x.assign({{}, {1, 3}}, tx::zeros(gpu(), {}));
    check_equal(x, {1, 0, 0, 8, 0, 0});
    CHECK(!pending.evaluated());
    check_equal(pending, {2, 3, 4, 5, 6, 7});
    CHECK(pending.evaluated());
}

TEST_CASE("a bad shape or index is named") {
    const auto x = tx::zeros(gpu(), {2, 3});
    check_throws<tx::ShapeError>([&] { x + tx::zeros(gpu(), {2}); }, "add: shapes (2, 3) and (2,)");
    check_throws<tx::ShapeError>([&] { tx::reshape(x, {4, -1}); }, "reshape");
    check_throws<tx::ShapeError>([&] { tx::transpose(x, {0}); }, "transpose");
    check_throws<tx::ShapeError>([&] { tx::concatenate({x, tx::transpose(x)}); }, "concatenate");
    check_throws<tx::ShapeError>([&] { tx::slice(x, {{}, {}, {}}); }, "too many");
    check_throws<tx::ShapeError>([&] { tx::replace(x, {{0, 1}}, x); }, "replace");
    check_throws<tx::ArgumentError>([&] { tx::slice(x, {{.step = 0}}); }, "step");
    check_throws<tx::ArgumentError>([&] { tx::at(x, 2); }, "index 2");
    check_throws<tx::ArgumentError>([&] { tx::take(x, gpu().upload({0, 6})); }, "take: index 6 is out of range");
}

} // namespace test
