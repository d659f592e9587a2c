// The ways of folding and of reading views that only large arrays take, reached here by lowering Limits::large_work.
#include "reference.hpp"

namespace test {
namespace {

using Values = std::vector<double>;

const tx::Context& tuned() {
    static const tx::Context context = [] {
        tx::Limits limits = options().limits;
        limits.large_work = 1;
        return limited(limits);
    }();
    return context;
}

/// Whole numbers from 1 to 999: there are ties, and small sums and products are exact.
Host whole_host(const Lengths& shape) {
    Host host = random_host(shape, 7, 1, 1000);
    for (double& x : host.values) x = std::floor(x);
    return host;
}

bool mentions(const std::string& text, std::string_view words) { return text.find(words) != std::string::npos; }

/// On the compute back end, checks also that a pass runs `shader`.
void check_fold(const Lengths& shape, int axis, std::string_view shader) {
    INFO("shape ", to_text(tx::Shape(shape)), " along axis ", axis);
    const Host host = whole_host(shape);
    const auto x = upload(host, tuned());
    const auto sum = tx::sum(x, {.axis = axis});
    const auto place = tx::argmax(x, {.axis = axis});
    const auto ones = tx::any(x == 1, {.axis = axis});
    if (tuned().backend() == tx::Backend::compute && !paged()) CHECK(mentions(tx::explain(sum), shader));
    tx::evaluate(sum, place, ones);
    check_close(sum, reduce_along(host, {axis}, total).values, 1e-7);
    check_close(place, reduce_along(host, {axis}, first_greatest).values);
    check_equal(ones, reduce_along(host, {axis}, [](const Values& v) { return std::ranges::min(v) == 1; }).values);
}

double scaled_norm(const Values& values, double p) {
    const double scale = p > 0 ? std::ranges::max(values) : std::ranges::min(values);
    double sum = 0;
    for (double x : values) sum += std::pow(x / scale, p);
    return scale * std::pow(sum, 1 / p);
}

} // namespace

TEST_CASE("large folds along rows of any length") {
    for (const Lengths& shape : {Lengths{300, 21}, {41, 34}, {37, 35}, {50, 20}, {9, 1001}, {2, 40'003}})
        check_fold(shape, 1, "fold/rows.glsl");
    for (const Lengths& shape : {Lengths{9, 1}, {10, 2}, {301, 3}, {7, 19}})
        check_fold(shape, 1, "fold/short_rows.glsl");
    check_fold({5, 1024}, 1, "fold/teams.comp.glsl");
}

TEST_CASE("large folds down columns of any width") {
    for (const Lengths& shape : {Lengths{131, 2}, {257, 5}, {66, 131}, {70, 64}, {70'001, 3}})
        check_fold(shape, 0, "fold/teams.comp.glsl");
    check_fold({3, 132, 7}, 1, "fold/teams.comp.glsl");
}

TEST_CASE("slices that share their fetches, in rows that are not whole texels") {
    for (const std::int64_t width : {41, 42, 43}) {
        INFO("width ", width);
        const Host host = whole_host({2, 9, width});
        const auto x = upload(host, tuned());
        const auto part = [&](int down, int across) {
            return tx::slice(x, {{}, {down, down + 7}, {across, across + width - 9}});
        };
        // Each term has its own weight, and they lie on both sides of the first at every distance from a texel's edge.
        const std::pair<int, int> terms[] = {{1, 4}, {1, 3}, {1, 6}, {1, 9}, {1, 1}, {1, 0}, {0, 4}, {2, 7}};
        tx::Array<float> sum = tx::slice(x, {{}, {0, 7}, {5, 6}});
        for (int i = 0; i < 8; ++i) sum = sum + part(terms[i].first, terms[i].second) * (i + 2);
        const std::string code = tx::explain(sum);
        CHECK(mentions(code, ", -1))"));
        if (width != 41) CHECK(mentions(code, "fetch_ends"));
        const Host expected = tabulate({2, 7, width - 9}, [&](const Lengths& at) {
            double value = host.at({at[0], at[1], 5});
            for (int i = 0; i < 8; ++i)
                value += host.at({at[0], at[1] + terms[i].first, at[2] + terms[i].second}) * (i + 2);
            return value;
        });
        check_close(sum, expected.values);

        const auto whole = x.astype<int>().evaluate();
        const auto joined = tx::concatenate({tx::slice(whole, {{}, {}, {3}}), tx::slice(whole, {{}, {}, {0, 3}})}, 2);
        check_close(joined, tabulate(host.shape, [&](const Lengths& at) {
                                return host.at({at[0], at[1], (at[2] + 3) % width});
                            }).values);
    }
}

TEST_CASE("transpositions that are stored in blocks, whatever the length of their rows") {
    const auto check_turned = [](const tx::AnyArray& x, const Host& expected, bool in_blocks = true) {
        if (tuned().backend() == tx::Backend::compute && !paged())
            CHECK(mentions(tx::explain(x), "engine/turned_map.comp.glsl") == in_blocks);
        check_equal(x, expected.values);
    };
    for (const std::int64_t length : {31, 32, 33, 34, 35, 36, 39, 57, 63, 64, 65, 1001}) {
        for (const std::int64_t rows : {15, 16, 17, 47}) {
            INFO(rows, " rows of ", length);
            const Host host = random_host({length, rows}, 3);
            const auto turned = [&](const Lengths& at) { return host.at({at[1], at[0]}); };
            check_turned(tx::transpose(upload(host, tuned())), tabulate({rows, length}, turned),
                         rows >= 16 && length >= 32);
        }
    }
    const Host cube = whole_host({7, 19, 37}), plain = whole_host({37, 19, 7});
    const auto x = upload(cube, tuned());
    check_turned(2 * tx::transpose(x) + upload(plain, tuned()), tabulate(plain.shape, [&](const Lengths& at) {
                     return 2 * cube.at({at[2], at[1], at[0]}) + plain.at(at);
                 }));
    check_turned(tx::transpose(x.astype<int>(), {1, 2, 0}),
                 tabulate({19, 37, 7},
                          [&](const Lengths& at) {
                              return cube.at({at[2], at[0], at[1]});
                          }),
                 false);
}

TEST_CASE("norms of small, large and negative orders, over the whole range of floats") {
    Host host = random_host({40, 12}, 9, -1, 1);
    // The rows range from nearly equal elements to ones 2^180 apart.
    for (int i = 0; i < 40 * 12; ++i) host.values[i] = float(std::exp2(host.values[i] * 90 * std::pow(0.7, i / 12)));
    const auto x = upload(host);
    for (const double p : {0.125, 3.0, 7.25, 1000.0, 4e6, 1e9, -0.125, -300.0}) {
        INFO("order ", p);
        const Host expected = reduce_along(host, {1}, [&](const Values& v) { return scaled_norm(v, p); });
        check_close(tx::norm(x, {.ord = p, .axis = 1}), expected.values, 1e-5);
    }
    constexpr float most = std::numeric_limits<float>::max(), least = std::numeric_limits<float>::min();
    const auto lone = gpu().upload({0.f, -most, 0.f, 0.f, least, 0.f, 0.f, 0.f, 1.f, inf, nan, 0.f}, {3, 4});
    check_equal(tx::norm(lone, {.ord = 3, .axis = 1}), {most, least, nan});
    const auto edges = gpu().upload({inf, 5.f, inf, inf, inf, inf, inf, inf, 1.f, 0.f, nan, 2.f}, {3, 4});
    check_equal(tx::norm(edges, {.ord = -3, .axis = 1}), {5, inf, nan});
}

} // namespace test
