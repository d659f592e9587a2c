// Sparse matrices, their files and the iterative solvers, in every type.
#include "reference.hpp"

#include <io/files.hpp>

namespace test {
namespace {

la::AnyCsrMatrix sparse_of(DType dtype, const Matrix& a) {
    std::vector<std::int32_t> rows, columns;
    std::vector<std::complex<double>> values;
    std::vector<double> reals;
    for (int k = a.rows * a.columns - 1; k >= 0; --k) {
        if (a.values[k] == Value(0)) continue;
        rows.push_back(k / a.columns);
        columns.push_back(k % a.columns);
        reals.push_back(values.emplace_back(a.values[k]).real());
    }
    const la::HostValues given = is_complex(dtype) ? la::HostValues(values) : la::HostValues(reals);
    return la::AnyCsrMatrix::from_triplets(gpu(), {a.rows, a.columns}, rows, columns, given, dtype);
}

AnyArray vector_of(DType dtype, const Matrix& column) { return tx::dynamic::reshape(upload(dtype, {column}), {-1}); }
Matrix column_of(DType dtype, const AnyArray& x) { return download(dtype, tx::dynamic::reshape(x, {1, -1, 1}))[0]; }
Matrix dense_of(const la::AnyCsrMatrix& a) { return download(a.dtype(), tx::dynamic::expand_dims(a.to_dense(), 0))[0]; }

/// Random elements within two places of a diagonal that dominates them.
Matrix band(DType dtype, int n) {
    const Matrix noise = random(dtype, n, n, 1);
    return {n, n, [&](int i, int j) { return std::abs(i - j) > 2 ? 0 : noise(i, j) + Value(i == j ? 5 + i % 3 : 0); }};
}

tx::io::AnyTriplets read_market(const std::string& text, std::optional<DType> dtype = {}) {
    return tx::io::read_any_matrix_market(Scratch().file("a.mtx", "%%MatrixMarket matrix " + text), dtype);
}

} // namespace

TEST_CASE("a sparse matrix and its two transposes act as the dense ones, in each layout") {
    for (const DType dtype : types()) {
        const Matrix noise = random(dtype, 23, 23, 2), x = column_of(dtype, vector_of(dtype, random(dtype, 23, 1, 3)));
        const Matrix ragged(23, 23, [&](int i, int j) { return i == 5 || (i * j) % 11 == 1 ? noise(i, j) : 0; });
        for (const Matrix& given : {band(dtype, 23), ragged}) {
            const la::AnyCsrMatrix a = sparse_of(dtype, given);
            const Matrix dense = download(dtype, upload(dtype, {given}))[0];
            CHECK((dense_of(a) - dense).norm() == 0);
            CHECK((dense_of(la::adjoint(a)) - dense.h()).norm() == 0);
            CHECK((dense_of(la::adjoint(la::matrix_transpose(a))).h() - Matrix(23, 23, [&](int i, int j) {
                       return dense(j, i);
                   })).norm() == 0);
            check_ratio("a x", dtype, column_of(dtype, la::matmul(a, vector_of(dtype, x))) - dense * x, 1,
                        dense.norm() * x.norm());
        }
    }
}

TEST_CASE("every solver reaches nearly the precision of its type, in as many steps as a sound one") {
    using Solver = la::SolutionOf<AnyArray> (*)(const la::AnyOperator&, const AnyArray&, const la::AnySolverOptions&);
#define TEXELATE_ROW(name) {#name, Solver{la::name}},
    const std::vector<std::pair<std::string, Solver>> solvers{TEXELATE_SOLVERS(TEXELATE_ROW)};
#undef TEXELATE_ROW
    for (const DType dtype : types()) {
        if (dtype == DType::float32) continue; // tests/linalg has it.
        const AnyArray b = vector_of(dtype, random(dtype, 23, 1, 3));
        const double rtol = 100 * epsilon(dtype);
        for (const auto& solver : solvers) {
            const std::string& name = solver.first;
            INFO(name, " in ", tx::to_text(dtype));
            const la::AnyCsrMatrix a =
                sparse_of(dtype, name == "cg" ? band(dtype, 23) - (-1) * band(dtype, 23).h() : band(dtype, 23));
            const auto found = solver.second(a, b, {.rtol = rtol, .preconditioner = la::jacobi(a), .restart = 23});
            CHECK(la::to_text(found.stop) == "converged");
            // A missing conjugate still converges, by restarts, but slowly.
            CHECK(found.iterations <= (name == "tfqmr" || name == "lsqr" ? 2 : 1) * 0.7 * -std::log2(rtol));
            const Matrix residual = dense_of(a) * column_of(dtype, found.x) - column_of(dtype, b);
            CHECK(residual.norm() <= 2 * rtol * column_of(dtype, b).norm());
        }
    }
}

TEST_CASE("a solver says so if a function's products are wider than b") {
    const la::AnyOperator turning({2, 2}, [](const AnyArray& x) { return tx::dynamic::make_complex(x, x); });
    check_throws<tx::TypeError>([&] { (void)la::gmres(turning, tx::ones(gpu(), {2})); }, "gives complex64, so b needs");
}

TEST_CASE("complex and Hermitian Matrix Market files are read, and doubles keep their digits") {
    using Parts = std::vector<double>;
    const auto hermitian = read_market("coordinate Complex Hermitian\n2 2 2\n1 1 4 0\n2 1 3 -2\n");
    CHECK((hermitian.is_complex && hermitian.parts == Parts{4, 0, 3, -2, 3, 2}));
    CHECK((hermitian.row_indices == std::vector{0, 1, 0} && hermitian.column_indices == std::vector{0, 0, 1}));
    CHECK(read_market("coordinate complex symmetric\n2 2 1\n2 1 3 -2\n").parts == Parts{3, -2, 3, -2});
    CHECK(read_market("coordinate complex skew-symmetric\n2 2 1\n2 1 3 -2\n").parts == Parts{3, -2, -3, 2});
    CHECK(read_market("array complex hermitian\n2 2\n1 0\n0 1\n0 0\n").parts == Parts{1, 0, 0, 1, 0, -1});
    CHECK(read_market("array real general\n2 1\n0.1\n1e300\n", DType::complex128).parts == Parts{0.1, 1e300});
    CHECK(read_market("array real general\n1 1\n0.1\n").parts == Parts{0.1f});

    const auto refuses = [](const std::string& text, DType dtype, const std::string& words) {
        check_throws<tx::FileError>([&] { read_market(text, dtype); }, words);
    };
    refuses("coordinate complex general\n1 1 1\n1 1 2\n", DType::complex64, "line 3: expected a row, a column, a real");
    refuses("array complex general\n1 1\n1\n", DType::complex64, "line 3: expected a real and an imaginary part");
    refuses("array complex hermitian\n1 1\n1 1\n", DType::complex64, "line 3: a Hermitian matrix has a real diagonal");
    refuses("array real general\n1 1\n1e400\n", DType::float64, "line 3: '1e400' is too large for float64");
    refuses("array complex general\n", DType::float64, "line 1: 'complex' is not supported in float64");

    const Scratch folder;
    const std::string path = folder.file("a.mtx", "%%MatrixMarket matrix array complex general\n1 2\n1 2\n3 4\n");
    const auto a = la::AnyCsrMatrix::from_matrix_market(gpu(), path);
    CHECK(tx::Array<std::complex<float>>(a.values()).to_vector() == std::vector<std::complex<float>>{{1, 2}, {3, 4}});
}

} // namespace test
