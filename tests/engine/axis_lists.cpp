// What a braced list means in the place of a reduction's options.
#include "reference.hpp"

namespace test {
namespace {

template <class X>
concept NormTakesTwoAxes = requires(const X& x) {
    tx::norm(x, {0, 1});
};

} // namespace

TEST_CASE("a bare list of integers names axes in every reduction") {
    const auto x = tx::reshape(tx::arange<float>(gpu(), 24), {2, 3, 4});
    check_equal(tx::sum(x, {0, 1}), {60, 66, 72, 78});
    check_equal(tx::max(x, {x.shape().lengths().size() - 1, 0}), {15, 19, 23});
    CHECK(tx::sum(x, {2, 1, 0}).rank() == 0);

    const tx::GlslReducer<float> largest("float combine(float a, float b) { return max(a, b); }");
    const auto ints = x.astype<int>();
    for (const tx::AnyArray& result : std::vector<tx::AnyArray>{tx::prod(x, {1, 0}),
                                                                tx::mean(x, {1, 0}),
                                                                tx::var(x, {1, 0}),
                                                                tx::stddev(x, {1, 0}),
                                                                tx::min(x, {1, 0}),
                                                                tx::any(x, {1, 0}),
                                                                tx::all(x, {1, 0}),
                                                                tx::argmin(x, {1, 0}),
                                                                tx::argmax(x, {1, 0}),
                                                                tx::nansum(x, {1, 0}),
                                                                tx::nanprod(x, {1, 0}),
                                                                tx::nanmean(x, {1, 0}),
                                                                tx::nanmin(x, {1, 0}),
                                                                tx::nanmax(x, {1, 0}),
                                                                tx::nanvar(x, {1, 0}),
                                                                tx::nanstd(x, {1, 0}),
                                                                tx::nanargmin(x, {1, 0}),
                                                                tx::nanargmax(x, {1, 0}),
                                                                tx::dot(x, x, {1, 0}),
                                                                largest(x, {1, 0}),
                                                                tx::count_nonzero(x, {1, 0}),
                                                                tx::dynamic::sum(x, {1, 0}),
                                                                tx::dynamic::dot(x, x, {1, 0}),
                                                                tx::dynamic::sum64(ints, {1, 0}).low()})
        CHECK(result.shape() == tx::Shape{4});
    static_assert(!NormTakesTwoAxes<tx::Array<float>>);
}

TEST_CASE("other braced lists still fill the options") {
    const auto x = tx::ones(gpu(), {2, 3});
    for (const tx::AnyArray& kept :
         std::vector<tx::AnyArray>{tx::sum(x, {0, true}), tx::sum(x, {.axis = 0, .keepdims = true}),
                                   tx::mean(x, {.axis = 0, .keepdims = true}),
                                   tx::dot(x, x, {.axis = 0, .keepdims = 1}), tx::var(x, {0, true, false, 1}),
                                   tx::norm(x, {0, 0, true}), tx::norm(x, {.ord = 0, .axis = 0, .keepdims = true})})
        CHECK(kept.shape() == tx::Shape{1, 3});
    CHECK(tx::sum(x, {}).rank() == 0);
    CHECK(tx::sum(x, {1}).shape() == tx::Shape{2});
    CHECK(tx::sum(x, {{0, 1}, true}).shape() == tx::Shape{1, 1});
    check_equal(tx::norm(x, {1, 0}), {2, 2, 2});
}

} // namespace test
