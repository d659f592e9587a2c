// Writing to chosen rows: scatter_add, and assignment in place.
#include "support/gpu.hpp"

using test::check_close;
using test::check_throws;
using test::gpu;
using test::uniform;

TEST_CASE("scatter_add adds every value, and repeats bit for bit") {
    for (const auto& [rows, cols, count] :
         {std::tuple{1, 1, 1}, {7, 3, 100}, {1000, 1, 33}, {5, 4, 0}, {301, 5, 9001}}) {
        const std::vector<float> start = uniform(std::int64_t{rows} * cols, 1);
        const std::vector<float> values = uniform(std::int64_t{count} * cols, 2);
        std::vector<int> indices;
        for (const float place : uniform(count, 3, -rows, rows)) indices.push_back(static_cast<int>(std::floor(place)));
        std::vector<double> wanted(start.begin(), start.end());
        for (int i = 0; i < count * cols; ++i) wanted[(indices[i / cols] + rows) % rows * cols + i % cols] += values[i];
        const auto added = [&, shape = tx::Shape{rows, cols}] {
            return tx::scatter_add(gpu().upload(start, shape), gpu().upload(indices),
                                   gpu().upload(values, shape.with(0, std::ssize(indices))))
                .to_vector();
        };
        check_close(added(), wanted, 1e-6);
        CHECK(added() == added());
    }
}

TEST_CASE("scatter_add broadcasts its values and checks its indices") {
    const auto counts = gpu().upload({16777216, 0, 0});
    const auto indices = gpu().upload({0, 2, 2, 3}, {2, 2});
    const auto one = tx::full(gpu(), {}, 1);
    check_close(tx::scatter_add(counts, indices, one, tx::Bounds::clip), {16777217, 0, 3});
    check_close(tx::scatter_add(counts, indices, one, tx::Bounds::wrap), {16777218, 0, 2});
    check_throws<tx::ArgumentError>([&] { tx::scatter_add(counts, indices, one); }, "index 3 is out of range");
    check_throws<tx::ShapeError>([&] { tx::scatter_add(counts, indices, counts); }, "(3,)");
    check_throws<tx::TypeError>([&] { tx::dynamic::scatter_add(counts, indices, one * 0.5, tx::Bounds::clip); },
                                "cannot add float32");
}

TEST_CASE("rows of a stack of one matrix are assigned in place") {
    std::vector<int> wanted = tx::arange(gpu(), 170 * 200).to_vector();
    tx::Array<int> x = gpu().upload(wanted, {1, 170, 200});
    const std::int64_t written = gpu().counters().bytes_written;
    x.assign({{}, {80, 82}}, tx::full(gpu(), {}, -1));
    x.assign({{}, {3, 4}, {5, 7}}, tx::full(gpu(), {}, -2));
    x.assign({{1}, {9, 10}}, tx::full(gpu(), {}, -3)); // This selects nothing.
    if (!test::paged()) CHECK(gpu().counters().bytes_written - written < 170 * 200);
    std::fill_n(wanted.begin() + 80 * 200, 400, -1);
    std::fill_n(wanted.begin() + 3 * 200 + 5, 2, -2);
    CHECK(x.to_vector() == wanted);
}

TEST_CASE("a few rows are assigned in place") {
    for (const int cols : {200, 203}) {
        const int rows = 170;
        std::vector<int> wanted = tx::arange(gpu(), rows * cols).to_vector();
        tx::Array<int> x = gpu().upload(wanted, {rows, cols});
        // Rows 80 and 81 cross from one small page to the next.
        for (const std::vector<tx::Slice>& slices : std::vector<std::vector<tx::Slice>>{
                 {{0, 1}}, {{80, 82}}, {{-1}}, {{9, 2, -3}}, {{81, 82}, {5, 11}}, {{3, 4}, {5, 5}}, {{4, 4}}}) {
            const tx::Range down = tx::resolve(slices[0], rows);
            const tx::Range across = tx::resolve(slices.size() > 1 ? slices[1] : tx::Slice{}, cols);
            for (int i = 0; i < down.count; ++i)
                for (int j = 0; j < across.count; ++j)
                    wanted[(down.first + i * down.step) * cols + across.first + j] = -j;
            const std::int64_t written = gpu().counters().bytes_written;
            x.assign(slices, -tx::arange(gpu(), across.count));
            if (!test::paged()) CHECK(gpu().counters().bytes_written - written < (down.count == 0 ? 1 : rows * cols));
            REQUIRE(x.to_vector() == wanted);
        }
        const auto doubled = tx::at(x, 6) * 2;
        const std::int64_t written = gpu().counters().bytes_written;
        x.assign({{7, 8}}, doubled);
        for (int j = 0; j < cols; ++j) wanted[7 * cols + j] = 2 * wanted[6 * cols + j];
        if (!test::paged()) CHECK(gpu().counters().bytes_written - written < rows * cols);
        CHECK(x.to_vector() == wanted);
    }
}

TEST_CASE("an assignment changes nothing else that holds the array") {
    const std::vector<float> start = uniform(40000, 4);
    const auto changed = [&](const auto& hold) {
        tx::Array<float> x = gpu().upload(start, {200, 200});
        const auto read = hold(x);
        x.assign({{3, 4}}, tx::zeros(gpu(), {}));
        CHECK(tx::sum(tx::at(x, 3)).item() == 0);
        CHECK(read().to_vector() == start);
    };
    const auto holding = [](const tx::Array<float>& y) { return [y] { return y; }; };
    changed(holding);
    changed([&](const auto& x) { return holding(x * 1); });
    changed([&](const auto& x) { return holding(tx::reshape(x, {-1}).evaluate()); });
    changed([&](const auto& x) { return holding(tx::compile([](auto y) { return y; })(x)); });
    changed([](const auto& x) {
        const auto compiled = tx::compile(gpu(), [&x](auto k) { return x * k; });
        compiled(1.f);
        return [compiled] { return compiled(1.f); };
    });
    tx::Array<float> zeros = tx::zeros(gpu(), {200, 200}).evaluate();
    zeros.assign({{3, 4}}, tx::ones(gpu(), {}));
    CHECK(tx::sum(zeros).item() == 200);
}
