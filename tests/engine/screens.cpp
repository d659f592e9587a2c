// The screens of a nearest-vector search for missing values, for few features, and for samples sorted into cells.
#include "nearest.hpp"

#include <texelate/ops/nearest/cells.hpp>
#include <texelate/ops/nearest/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

namespace test {
namespace {

constexpr tx::Metric euclidean = tx::Metric::euclidean;

/// A context in which every job counts as large.
tx::Context all_large() {
    tx::Limits limits = options().limits;
    limits.large_work = 1;
    return limited(limits);
}

Host with_gaps(Host host, double share) {
    const Host draws = random_host(host.shape, 77, 0, 1);
    for (std::size_t i = 0; i < host.values.size(); ++i)
        if (draws.values[i] < share) host.values[i] = nan;
    return host;
}

Host scaled(Host host, double factor, double offset = 0) {
    for (double& x : host.values) x = static_cast<float>(x * factor + offset);
    return host;
}

/// Rows round five centres, which are `apart` times as far from each other as the rows are from them.
Host clusters(const Lengths& shape, unsigned seed, double apart) {
    const Host centres = random_host({5, shape[1]}, 99, -apart, apart), noise = random_host(shape, seed, -1, 1);
    return scaled(tabulate(shape,
                           [&](const Lengths& i) {
                               // Nodes that lie together must follow each other, to be left out four at a time.
                               const std::int64_t centre = shape[0] < 1000 ? i[0] * 5 / shape[0] : i[0] % 5;
                               return centres.values[centre * shape[1] + i[1]] + noise.values[i[0] * shape[1] + i[1]];
                           }),
                  1);
}

bool uses(const tx::Nearest& found, const std::string& shader) {
    return tx::explain(found.index).find("nearest/" + shader) != std::string::npos;
}

/// Searches with the cells of `sorted`, which need not be the samples.
void check_with_cells(const tx::Context& context, const Host& sorted, const Host& samples, const Host& nodes,
                      const tx::NearestOptions& how, bool exact = false) {
    const auto cells = tx::detail::cells_of(upload(sorted, context), nodes.shape[0], how);
    // Only the compute back end has a screen that can use them.
    REQUIRE(cells.has_value() == (context.backend() == tx::Backend::compute));
    if (!cells) return;
    const auto found = tx::detail::nearest(upload(samples, context), upload(nodes, context), how, &*cells);
    CHECK(uses(found, "leads"));
    check_found(samples, nodes, how.metric, exact, found);
}

} // namespace

TEST_CASE("a search that is told of missing values leaves them out") {
    Host samples = with_gaps(random_host({67, 19}, 1, -1, 1), 0.3);
    std::fill_n(samples.values.begin(), 19, nan);
    const Host nodes = random_host({133, 19}, 2, -1, 1);
    for (const double factor : {1.0, 1e-25, 1e-19, 1e19, 1e30})
        check_nearest(scaled(samples, factor), scaled(nodes, factor), euclidean, false, gpu(), true);
    check_nearest(scaled(samples, 1, 1e5), scaled(nodes, 1, 1e5), euclidean, false, gpu(), true);
    const Host whole = with_gaps(whole_numbers(samples.shape, 1), 0.3);
    check_nearest(whole, whole_numbers(nodes.shape, 2), euclidean, true, gpu(), true);
    check_nearest(samples, nodes, tx::Metric::manhattan, false, gpu(), true);

    // What a node has in a feature that the sample lacks does not matter.
    const auto odd = gpu().upload({5.f, 0.f, 1.f, inf, 3.f, 0.f}, {3, 2});
    check_equal(tx::nearest(gpu().upload({0.f, nan}, {1, 2}), odd, {.gaps = true}).index, {1});
}

// If it did not, the recheck would still find the winners, tens of times as slowly.
TEST_CASE("the screen itself scores a sample with missing values") {
    const auto sample = gpu().upload({1.f, nan, -nan, 4.f}, {1, 4}), node = gpu().upload({3.f, 5.f, 7.f, 1.f}, {1, 4});
    tx::plan::NearestJob job{"EUCLIDEAN", 4, sample.node(), node.node(), "SQUARED_DISTANCE", true};
    job.narrow = gpu().backend() == tx::Backend::compute;
    job.screen_nodes = job.nodes;
    job.centre = job.bias = tx::graph::constant(0, tx::DType::float32, {1});
    job.reach = job.nodes;
    const tx::Array<float> scores(sample.engine(), tx::plan::screen(tx::detail::target_of(sample), job)[0]);
    CHECK(scores.to_vector()[0] == 13);
    if (!job.narrow) return;
    // The blocked screen gives the same less the 17 of the sample's own squares.
    const auto squares = gpu().upload({84.f});
    job.narrow = false;
    job.pairing = "DOT";
    job.bias = squares.node();
    const tx::Array<float> products(sample.engine(), tx::plan::screen(tx::detail::target_of(sample), job)[0]);
    CHECK(products.to_vector()[0] == -4);
}

TEST_CASE("near ties are found in every strand") {
    // Nodes in sets of 2, 5 and 40 that are too close for the screen to part them, far from the centre of all.
    const Host places = random_host({130, 7}, 3, -300, 300), samples = random_host({130, 7}, 1, -0.01, 0.01);
    const auto near = [&](const Host& offsets, std::int64_t sets) {
        return scaled(tabulate(offsets.shape,
                               [&](const Lengths& i) {
                                   return places.values[i[0] % sets * 7 + i[1]] + offsets.values[i[0] * 7 + i[1]];
                               }),
                      1);
    };
    for (const std::int64_t sets : {125, 50, 6}) {
        const Host nodes = near(random_host({250, 7}, 2, -0.01, 0.01), sets);
        check_nearest(near(samples, sets), nodes);
        const tx::Context context = all_large();
        const auto found = tx::nearest(upload(near(samples, sets), context), upload(nodes, context));
        CHECK(uses(found, "narrow") == (context.backend() == tx::Backend::compute));
        check_found(near(samples, sets), nodes, euclidean, false, found);
    }
}

TEST_CASE("samples in cells find the same nodes") {
    const tx::Context context = all_large();
    const std::int64_t rows = paged() ? 2040 : 4099;
    const Host samples = clusters({rows, 6}, 1, 8), nodes = clusters({403, 6}, 2, 8);
    for (const double factor : {1.0, 1e-14, 1e-22, 1e17, 1e25})
        check_with_cells(context, scaled(samples, factor), scaled(samples, factor), scaled(nodes, factor), {});
    check_with_cells(context, scaled(samples, 1, 1e5), scaled(samples, 1, 1e5), scaled(nodes, 1, 1e5), {});
    check_with_cells(context, random_host(samples.shape, 5, -9, 9), samples, nodes, {});
    check_with_cells(context, samples, with_gaps(samples, 0.0005), nodes, {});

    // Along a line, samples reach right up to the bounds, and many lie halfway between two nodes.
    const auto line = [](std::int64_t count, double step, std::int64_t period) {
        return tabulate({count, 6}, [&](const Lengths& i) { return i[1] < 2 ? step * (i[0] % period) : 0; });
    };
    check_with_cells(context, line(rows, 1, 806), line(rows, 1, 806), line(paged() ? 403 : 515, 2, 403), {}, true);
    const Host broken = with_gaps(line(rows, 1, 806), 0.05), gappy = with_gaps(samples, 0.05);
    check_with_cells(context, broken, broken, line(403, 2, 403), {.gaps = true}, true);
    check_with_cells(context, gappy, gappy, nodes, {.gaps = true});

    Host rays = samples, zero_first = nodes;
    for (std::size_t i = 0; i < rays.values.size(); ++i) rays.values[i] *= i < 6 ? 0 : 1 << i / 6 % 9;
    std::fill_n(zero_first.values.begin(), 6, 0.0);
    check_with_cells(context, rays, rays, zero_first, {tx::Metric::cosine});
}

TEST_CASE("a repeated search sorts each array of samples once") {
    const tx::Context context = all_large();
    const Host nodes = clusters({100, 6}, 2, 8);
    const auto w = upload(nodes, context);
    tx::detail::RepeatedSearch search;
    for (const std::int64_t rows : {1100, 1001}) {
        const Host samples = clusters({rows, 6}, 1, 8);
        const auto x = upload(samples, context);
        check_found(samples, nodes, euclidean, false, search.nearest(x, w, {}));
        const std::int64_t passes = context.counters().passes;
        CHECK(uses(search.nearest(x, w, {}), "leads") == (context.backend() == tx::Backend::compute));
        CHECK(context.counters().passes == passes);
    }
}

TEST_CASE("the narrow screen's longest loops finish") {
    const tx::Context context = all_large();
    const Host nodes = random_host({paged() ? 250 : 1100, 61}, 2);
    // The last nodes of the first chunk, and those of the second, must win.
    const Host samples = with_gaps(
        tabulate({90, 61}, [&](const Lengths& i) { return nodes.values[(nodes.shape[0] - 1 - i[0]) * 61 + i[1]]; }),
        0.1);
    check_with_cells(context, samples, samples, nodes, {.gaps = true});
}

TEST_CASE("lazy cells run nothing, and precompile all the programs of a search with cells") {
    const tx::Context context = all_large();
    const Host samples = clusters({1100, 7}, 1, 8), nodes = clusters({100, 7}, 2, 8);
    const tx::Array<float> x = upload(samples, context), w = upload(nodes, context);
    const auto lazy = tx::detail::lazy_cells(x, 100, {});
    REQUIRE(lazy.has_value() == (context.backend() == tx::Backend::compute));
    if (!lazy) return;
    context.inject(tx::Fault::slow_linking);
    tx::dynamic::precompile({tx::detail::nearest(x, w, {}, &*lazy).index});
    const tx::Counters before = context.counters();
    CHECK(before.passes == 0);
    check_found(samples, nodes, euclidean, false, tx::detail::RepeatedSearch().nearest(x, w, {}));
    CHECK(context.counters().programs_compiled == before.programs_compiled);
}

} // namespace test
