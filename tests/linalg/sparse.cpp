#include "reference.hpp"

#include <io/files.hpp>

namespace test {
namespace {

Matrix dense_of(const la::Triplets& entries) {
    Matrix a(static_cast<int>(entries.rows), static_cast<int>(entries.columns));
    for (std::size_t k = 0; k < entries.values.size(); ++k)
        a.values[entries.row_indices[k] * a.columns + entries.column_indices[k]] += entries.values[k];
    return a;
}

la::Triplets read_market(const std::string& text) { return tx::io::read_matrix_market(Scratch().file("a.mtx", text)); }

} // namespace

TEST_CASE("a sparse matrix from shuffled, repeated triplets acts as the dense one" * once_a_back_end()) {
    enum Layout { even_rows, ragged, banded };
    for (const Layout layout : {even_rows, ragged, banded}) {
        CAPTURE(layout);
        la::Triplets entries{23, 19, {}, {}, uniform(200, 1, -1, 1)};
        std::mt19937 choose(2);
        for (int k = 0; k < 200; ++k) {
            entries.row_indices.push_back(static_cast<int>(layout == ragged ? 1 + choose() % 5 * 4 : k % 23));
            entries.column_indices.push_back(static_cast<int>((layout == banded ? k % 23 + k % 3 * 2 : choose()) % 19));
        }
        const Matrix dense = dense_of(entries);
        const la::CsrMatrix a(gpu(), entries);
        CHECK(a.nnz() == std::count_if(dense.values.begin(), dense.values.end(), [](double v) { return v != 0; }));
        check_close(a.to_dense(), dense.values, 1e-7);
        check_close(a.diagonal(), Matrix(19, 1, [&](int i, int) { return dense(i, i); }).values, 1e-7);
        const la::CsrMatrix transposed = la::matrix_transpose(a);
        check_close(transposed.to_dense(), dense.t().values, 1e-7);
        check_close(tx::matmul(transposed, random(23, 3).upload()), (dense.t() * random(23, 3)).values, 0, 3e-6);
        check_close(tx::matmul(a, gpu().upload(random(19, 1).values)), (dense * random(19, 1)).values, 0, 2e-6);
        check_close(tx::matmul(a, random(19, 3).upload()), (dense * random(19, 3)).values, 0, 2e-6);
    }
}

TEST_CASE("a matrix with one very long row gives the right product") {
    const int n = paged() ? 40'001 : 300'001; // Beyond a page, and beyond the loop limit of one invocation.
    la::Triplets entries{n, n, std::vector<int>(n, 5), {}, uniform(n, 1)};
    const std::vector<float> x = uniform(n, 2);
    std::vector<double> expected(n);
    for (int i = 0; i < n; ++i) entries.column_indices.push_back(i);
    for (int i = 0; i < n; i += 3) {
        entries.row_indices.push_back(i);
        entries.column_indices.push_back(n - 1 - i);
        entries.values.push_back(2);
    }
    for (std::size_t k = 0; k < entries.values.size(); ++k)
        expected[entries.row_indices[k]] += double{entries.values[k]} * x[entries.column_indices[k]];
    check_close(tx::matmul(la::CsrMatrix(gpu(), entries), gpu().upload(x)), expected, 1e-6);
}

TEST_CASE("scipy's arrays, empty matrices and bad entries" * once_a_back_end()) {
    using Indices = std::vector<std::int32_t>;
    const std::vector<float> values{1, 2, 3};
    const la::CsrMatrix a(gpu(), {2, 3}, Indices{0, 2, 3}, Indices{2, 0, 1}, values);
    check_close(a.columns(), Indices{0, 2, 1});
    check_close(tx::matmul(a, gpu().upload({inf, 1.0f, 1.0f})), std::vector<float>{inf, 3}); // Padding adds no NaN.

    const la::CsrMatrix empty(gpu(), {2, 3});
    check_close(tx::matmul(la::matrix_transpose(empty), tx::ones(gpu(), {2})), std::vector<float>(3));
    check_close(empty.to_dense(), std::vector<float>(6));

    check_throws<tx::ShapeError>([&] { tx::matmul(a, tx::ones(gpu(), {2})); }, "(2, 3) and (2");
    check_throws<tx::ShapeError>([] { la::CsrMatrix(gpu(), {2, 2, {0}, {}, {1}}); }, "0 column indices");
    check_throws<tx::ArgumentError>(
        [] {
            la::CsrMatrix(gpu(), {2, 2, {0, 1}, {0, 2}, {1, 1}});
        },
        "entry 1 is at (1, 2)");
    check_throws<tx::ShapeError>([&] { la::CsrMatrix(gpu(), {2, 3}, Indices{0, 3}, Indices(3), values); }, "offsets");
    check_throws<tx::ArgumentError>(
        [&] {
            la::CsrMatrix(gpu(), {2, 3}, Indices{0, 4, 3}, Indices(3), values);
        },
        "rise");
}

TEST_CASE("Matrix Market files of every real kind are read") {
    const auto check = [](const std::string& text, const std::vector<double>& expected) {
        INFO(text);
        check_close(dense_of(read_market("%%MatrixMarket matrix " + text)).values, expected);
    };
    check("coordinate real general\r\n% note\r\n\r\n2 3 2\r\n 1\t3 +1.5\r\n2 1 -2e1", {0, 0, 1.5, -20, 0, 0});
    check("Coordinate Integer Symmetric\n2 2 2\n1 1 4\n2 1 3\n", {4, 3, 3, 0});
    check("coordinate pattern general\n2 2 1\n1 2\n", {0, 1, 0, 0});
    check("coordinate real skew-symmetric\n2 2 1\n2 1 3\n", {0, -3, 3, 0});
    check("array real general\n2 2\n1\n2\n3\n0\n", {1, 3, 2, 0});
    check("array real symmetric\n2 2\n1\n2\n3\n", {1, 2, 2, 3});
    check("array real skew-symmetric\n2 2\n5\n", {0, -5, 5, 0});
}

TEST_CASE("a bad Matrix Market file is reported by line") {
    const auto refuses = [](const std::string& text, const std::string& words) {
        check_throws<tx::FileError>([&] { read_market(text); }, words);
    };
    const std::string start = "%%MatrixMarket matrix coordinate ";
    refuses("1 1 1\n", "line 1: the file does not begin");
    refuses(start + "complex general\n", "line 1: 'complex' is not supported");
    refuses(start + "real general\n", "ends before the size");
    refuses(start + "real general\n2 -2 1\n", "line 2: the number of columns");
    refuses(start + "real general\n%\n2 2 1\n0 1 1\n", "line 4: the row must be a whole number from 1 to 2");
    refuses(start + "real general\n2 2 1\n1 1\n", "line 3: expected a row, a column and a value");
    refuses(start + "real general\n2 2 1\n1 1 1,5\n", "line 3: '1,5' is not a number");
    refuses(start + "real general\n2 2 1\n1 1 1e39\n", "line 3: '1e39' is too large");
    refuses(start + "real general\n2 2 2000000000\n1 1 1\n", "line 3: the file ends after 1 of");
    refuses(start + "real general\n2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more entries");
    refuses(start + "real symmetric\n2 3 0\n", "line 2: a symmetric matrix must be square");
    refuses(start + "real symmetric\n2 2 2\n2 1 1\n1 2 1\n", "line 4: a symmetric file must list only one side");
    check_throws<tx::FileError>([] { tx::io::read_matrix_market("no-such.mtx"); }, "no-such.mtx");
}

} // namespace test
