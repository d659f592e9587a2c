#include "nearest.hpp"

#include <texelate/ops/matmul/product.hpp>

namespace test {

TEST_CASE("pairwise products and distances") {
    auto check = [](const Lengths& a_shape, const Lengths& b_shape, tx::Pairing pairing) {
        INFO(to_text(tx::Shape(a_shape)), " with ", to_text(tx::Shape(b_shape)));
        const Host a = random_host(a_shape, 1), b = random_host(b_shape, 2);
        const std::int64_t depth = a_shape[2];
        const Host expected =
            tabulate({std::max(a_shape[0], b_shape[0]), a_shape[1], b_shape[1]}, [&](const Lengths& i) {
                const double* x = &a.values[(i[0] % a_shape[0] * a_shape[1] + i[1]) * depth];
                const double* w = &b.values[(i[0] % b_shape[0] * b_shape[1] + i[2]) * depth];
                if (pairing == tx::Pairing::dot) return std::inner_product(x, x + depth, w, 0.0);
                if (pairing == tx::Pairing::squared_distance)
                    return std::pow(distance_between(x, w, depth, tx::Metric::euclidean), 2);
                return distance_between(
                    x, w, depth, pairing == tx::Pairing::manhattan ? tx::Metric::manhattan : tx::Metric::chebyshev);
            });
        check_close(tx::pairwise(upload(a), upload(b), pairing), expected.values, 1e-6);
    };
    check({1, 1, 1}, {1, 1, 1}, tx::Pairing::dot);
    check({1, 129, 65}, {1, 131, 65}, tx::Pairing::dot);
    check({3, 63, 20}, {3, 64, 20}, tx::Pairing::dot);
    check({1, 5, 5003}, {2, 6, 5003}, tx::Pairing::dot);
    for (auto pairing : {tx::Pairing::squared_distance, tx::Pairing::manhattan, tx::Pairing::chebyshev})
        check({2, 9, 1100}, {1, 10, 1100}, pairing);

    const auto ones = gpu().upload(std::vector<float>(100'000, 1), {1, 100'000});
    CHECK(tx::pairwise(ones, ones).item() == 100'000); // Longer than llvmpipe will loop.
    check_equal(tx::pairwise(gpu().upload({inf, 1.f, 1.f, 2.f}, {2, 2}), gpu().upload({1.f, 1.f}, {1, 2})), {inf, 3});
    check_throws<tx::ShapeError>([&] { tx::pairwise(ones, tx::ones(gpu(), {1, 3})); }, "pairwise");
}

TEST_CASE("a product has the same bits whether its operands are transposed lazily or stored so") {
    tx::Limits limits = options().limits;
    limits.large_work = 1; // Tiles of side 64, and of 128 for a long product.
    const tx::Context tuned = limited(limits);
    for (const auto& trial : {std::pair{gpu(), 37}, {tuned, 37}, {tuned, 261}}) {
        const tx::Context& context = trial.first;
        const int depth = trial.second;
        const Host a = random_host({2, depth, 132}, 1, -1, 1), b = random_host({2, depth, 67}, 2, -1, 1);
        const auto turned = [&](const Host& x) { return tx::transpose(upload(x, context), {0, 2, 1}); };
        const Host expected = tabulate({2, 132, 67}, [&](const Lengths& i) {
            double total = 0;
            for (std::int64_t k = depth * i[0]; k < depth * (i[0] + 1); ++k)
                total += a.values[k * 132 + i[1]] * b.values[k * 67 + i[2]];
            return total;
        });
        const std::vector<float> stored = tx::pairwise(turned(a).evaluate(), turned(b).evaluate()).to_vector();
        check_close(stored, expected.values, 0, 1e-5);
        check_close(tx::pairwise(turned(a), turned(b)), stored);
        check_close(tx::pairwise(turned(a).evaluate(), turned(b)), stored);
        const auto same = turned(b), kept = turned(b).evaluate();
        check_close(tx::pairwise(same, same), tx::pairwise(kept, kept).to_vector());
    }
}

TEST_CASE("matrix products of whole texels and of others, in one piece and in several") {
    tx::Limits limits = options().limits;
    limits.large_work = 1;
    const tx::Context tuned = limited(limits);
    for (const auto& sizes :
         {std::array{1, 5, 8, 12}, {3, 33, 64, 36}, {2, 7, 9, 4}, {1, 8, 1571, 8}, {1, 68, 1100, 72}}) {
        const int stack = sizes[0], rows = sizes[1], depth = sizes[2], columns = sizes[3];
        INFO(stack, " of ", rows, " x ", depth, " x ", columns);
        const Host a = random_host({stack, rows, depth}, 1), b = random_host({stack, depth, columns}, 2);
        const Host expected = tabulate({stack, rows, columns}, [&](const Lengths& i) {
            double total = 0;
            for (int t = 0; t < depth; ++t)
                total += a.values[(i[0] * rows + i[1]) * depth + t] * b.values[(i[0] * depth + t) * columns + i[2]];
            return total;
        });
        for (const tx::Context& context : {gpu(), tuned}) {
            const tx::Array<float> product(tx::dynamic::matrix_product(upload(a, context), upload(b, context)));
            CHECK(product.shape() == tx::Shape(expected.shape));
            product.evaluate();
            context.synchronize(); // On the compute back end, this waits for the pass's own word.
            check_close(product, expected.values, 1e-6);
        }
    }
}

TEST_CASE("an infinite term spoils no other result of a long product") {
    std::vector<float> values(3 * 100, 0.1f);
    values[5] = inf, values[105] = inf, values[170] = -inf;
    const auto products = tx::pairwise(gpu().upload(values, {3, 100}), tx::ones(gpu(), {1, 100}));
    check_close(products, std::vector<double>{inf, nan, 10}, 1e-6);

    tx::Limits limits = options().limits;
    limits.large_work = 1; // The large tiles.
    const tx::Context tuned = limited(limits);
    values.assign(65 * 267, 0.1f);
    values[5] = inf, values[267 + 5] = inf, values[267 + 266] = -inf;
    std::vector<double> expected(65 * 69, 267.0 * 0.1f);
    std::fill_n(std::fill_n(expected.begin(), 69, inf), 69, nan);
    const auto ones = tuned.upload(std::vector<float>(69 * 267, 1), {69, 267});
    check_close(tx::pairwise(tuned.upload(values, {65, 267}), ones), expected, 1e-6);
}

TEST_CASE("nearest nodes are exact") {
    for (const Lengths& sizes : {Lengths{1, 1, 1},
                                 {63, 65, 64},
                                 {129, 300, 3},
                                 {65, 2100, 16},
                                 {20, 483, 784},
                                 {3, 9, paged() ? 2048 : 30'000}})
        check_nearest(random_host({sizes[0], sizes[2]}, 1), random_host({sizes[1], sizes[2]}, 2));
    // The most features that llvmpipe takes, where a pass has time for only two cosines.
    if (!paged()) check_nearest(random_host({2, 40'000}, 1), random_host({2, 40'000}, 2), tx::Metric::cosine);
    // Far from the origin, and then with nodes so close together that the screen cannot part them.
    check_nearest(random_host({200, 8}, 1, 1e5, 1e5 + 1), random_host({150, 8}, 2, 1e5, 1e5 + 1));
    Host clustered = random_host({150, 40}, 2, 100, 100.001f);
    std::fill_n(clustered.values.begin(), 40, -3000.0);
    check_nearest(random_host({200, 40}, 1, 100, 100.001f), clustered);
}

TEST_CASE("the kernels for large jobs and for GPUs with few registers give the same answers") {
    tx::Limits limits = options().limits;
    limits.large_work = 1;
    limits.registers = 128;
    limits.texture_side = std::max(limits.texture_side, 128); // A product that is cut up takes smaller tiles.
    const tx::Context tuned = limited(limits);
    // The unrolled search takes 16 features at a time and the large product 32, and both fill up the last with zeros.
    for (const std::int64_t depth : {60, 256, 267}) {
        INFO(depth, " features");
        const Host a = random_host({131, depth}, 1, -1, 1), b = random_host({69, depth}, 2, -1, 1);
        const Host expected = tabulate({131, 69}, [&](const Lengths& i) {
            const double* x = &a.values[i[0] * depth];
            return std::inner_product(x, x + depth, &b.values[i[1] * depth], 0.0);
        });
        const auto products = tx::pairwise(upload(a, tuned), upload(b, tuned));
        const std::string text = tx::explain_shaders(products);
        const bool large = tuned.backend() == tx::Backend::compute && depth >= 256;
        CHECK((text.find("add_slab") != std::string::npos) == large);
        CHECK((text.find("#define FILL") != std::string::npos) == (large && depth == 267));
        check_close(products, expected.values, 0, 1e-6 * static_cast<double>(depth));
        check_nearest(a, b, tx::Metric::euclidean, false, tuned);
    }
}

TEST_CASE("the lowest index wins a tie") {
    for (int depth : {3, 36})
        check_nearest(whole_numbers({300, depth}, 1), whole_numbers({200, depth}, 2), tx::Metric::euclidean, true);
    for (auto metric : {tx::Metric::manhattan, tx::Metric::chebyshev})
        check_nearest(whole_numbers({100, 5}, 1), whole_numbers({140, 5}, 2), metric, true);
}

TEST_CASE("the nearest node does not depend on the scale of the rows") {
    const auto times = [](Host host, double factor) {
        for (double& x : host.values) x = static_cast<float>(x * factor);
        return host;
    };
    Host samples = random_host({37, 7}, 1, -1, 1);
    const Host nodes = random_host({45, 7}, 2, -1, 1);
    samples.values[9] = nan;
    for (double factor : {1e-30, 1e-25, 1e-21, 1e-19, 1e-12, 1e19, 1e25, 3e37}) {
        INFO("times ", factor);
        for (auto metric : {tx::Metric::euclidean, tx::Metric::cosine, tx::Metric::manhattan, tx::Metric::chebyshev})
            check_nearest(times(samples, factor), times(nodes, factor), metric);
        check_nearest(times(samples, factor), nodes, tx::Metric::cosine);
        check_nearest(times(samples, factor), times(nodes, factor > 1 ? 1e-25 : 1e25), tx::Metric::cosine);
    }
    // The lengths of these rows overflow.
    check_nearest(times(samples, 3e38), nodes, tx::Metric::cosine);
    check_nearest(samples, times(nodes, 3e38), tx::Metric::cosine);
    // Every scale at once.
    Host mixed_samples = samples, mixed_nodes = nodes;
    for (Host* host : {&mixed_samples, &mixed_nodes})
        for (std::size_t i = 0; i < host->values.size(); ++i)
            host->values[i] = static_cast<float>(host->values[i] * std::pow(1e25, static_cast<int>(i / 7 % 3) - 1));
    for (auto metric : {tx::Metric::euclidean, tx::Metric::cosine}) check_nearest(mixed_samples, mixed_nodes, metric);

    const tx::Nearest none = tx::nearest(gpu().upload({inf, 3e38f}, {2, 1}), gpu().upload({-3e38f}, {1, 1}));
    check_equal(none.index, {-1, -1});
    check_equal(none.distance, {inf, inf});
}

TEST_CASE("too many features are refused by the number that was given") {
    tx::Limits limits;
    limits.loop_iterations = 60'000;
    const auto wide = tx::zeros(limited(limits), {1, 40'001});
    check_throws<tx::LimitError>([&] { tx::nearest(wide, wide); }, "40001 features are more than this device's limit");
}

TEST_CASE("every metric leaves missing values out") {
    Host samples = random_host({140, 7}, 1, -1, 1), nodes = random_host({133, 7}, 2, -1, 1);
    for (std::size_t i = 20; i < samples.values.size(); i += 17) samples.values[i] = nan;
    std::fill_n(samples.values.begin(), 7, 0.0);
    std::fill_n(nodes.values.begin() + 7, 7, 0.0);
    for (auto metric : {tx::Metric::euclidean, tx::Metric::cosine, tx::Metric::manhattan, tx::Metric::chebyshev})
        check_nearest(samples, nodes, metric);
}

} // namespace test
