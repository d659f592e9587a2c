// Dense and sparse linear algebra.
#include "bindings.hpp"

#include <texelate/linalg.hpp>

#include <chrono>
#include <map>

namespace tx::python {
namespace {

using linalg::AnyCsrMatrix, linalg::AnyOperator, linalg::Control, linalg::Factors, linalg::Tolerance;
using Product = Callback<AnyArray(AnyArray)>;
using In = const AnyArray&;
using Rtol = std::optional<double>;

/// A function that now and then lets Ctrl-C through.
std::function<void()> signal_poll() {
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds interval(50);
    return [due = Clock::now() + interval]() mutable {
        if (Clock::now() < due) return;
        check_signals();
        due = Clock::now() + interval;
    };
}

Control control(bool check_finite) { return {check_finite, signal_poll()}; }

/// A Python function of a vector, which the solver calls without the GIL. Its caller keeps it alive.
AnyOperator::Function calling(nb::handle function) {
    return [function](In x) {
        const WithGil acquired;
        return nb::cast<AnyArray>(function(x));
    };
}

auto solve_named(const std::string& method, const AnyOperator& a, In b, double rtol, double atol,
                 std::optional<std::int64_t> max_iterations, const std::optional<AnyArray>& x0,
                 const std::optional<AnyOperator>& preconditioner, int restart, int degree) {
    using Solver = linalg::SolutionOf<AnyArray> (*)(const AnyOperator&, In, const linalg::AnySolverOptions&);
#define TEXELATE_ROW(name) {#name, Solver{linalg::name}},
    static const std::map<std::string, Solver> methods{TEXELATE_SOLVERS(TEXELATE_ROW)};
#undef TEXELATE_ROW
    const auto apply = [&a, poll = signal_poll()](In x) {
        poll();
        return a(x);
    };
    const AnyOperator::Function adjoint = [&a](In x) { return a.adjoint(x); };
    const AnyOperator interruptible(a.shape(), apply, a.has_adjoint() ? adjoint : nullptr, a.dtype());
    const auto s =
        methods.at(method)(interruptible, b, {rtol, atol, max_iterations, x0, preconditioner, restart, degree});
    return std::tuple{s.x, s.residual, s.relative_residual, s.iterations, to_text(s.stop), s.converged()};
}

linalg::HostValues host_values(DType dtype, const Input<std::uint8_t>& bytes) {
    return {dtype, bytes.data(), bytes.size() / traits(dtype).bytes};
}

/// The last argument of each is Control::check_finite.
void bind_dense(nb::module_& module) {
    const auto of_matrix = [&](const char* name, AnyArray (*function)(In, const Control&)) {
        def(module, name, [function](In a, bool check) { return function(a, control(check)); });
    };
    of_matrix("cholesky", linalg::cholesky);
    of_matrix("inv", linalg::inv);
    of_matrix("eigvals", linalg::eigvals);
    of_matrix("eigvalsh", linalg::eigvalsh);
    of_matrix("svdvals", linalg::svdvals);
    def(module, "eig", [](In a, bool hermitian, bool check) {
        const auto found = hermitian ? linalg::eigh(a, control(check)) : linalg::eig(a, control(check));
        return std::tuple{found.eigenvalues, found.eigenvectors};
    });
    def(module, "lu", [](In a, bool check) {
        const auto found = linalg::lu(a, control(check));
        return std::tuple{found.permutation, found.l, found.u};
    });
    def(module, "qr", [](In a, Factors factors, bool check) {
        const auto found = linalg::qr(a, factors, control(check));
        return std::tuple{found.q, found.r};
    });
    def(module, "pivoted_qr", [](In a, Factors factors, bool check) {
        const auto found = linalg::pivoted_qr(a, factors, control(check));
        return std::tuple{found.q, found.r, found.permutation};
    });
    def(module, "svd", [](In a, Factors factors, bool check) {
        const auto found = linalg::svd(a, factors, control(check));
        return std::tuple{found.u, found.s, found.vh};
    });
    def(module, "solve", [](In a, In b, bool check) { return linalg::solve(a, b, control(check)); });
    def(module, "solve_triangular", [](In a, In b, bool lower, bool transpose, bool unit_diagonal, bool check) {
        return linalg::solve_triangular(a, b, {lower, transpose, unit_diagonal}, control(check));
    });
    def(module, "lu_solve", [](const Array<std::int32_t>& permutation, In l, In u, In b, bool check) {
        return linalg::lu_solve({permutation, l, u}, b, control(check));
    });
    def(module, "det", [](In a, bool check) { return linalg::det(a, control(check)); });
    def(module, "slogdet", [](In a, bool check) {
        const auto found = linalg::slogdet(a, control(check));
        return std::tuple{found.sign, found.logabsdet};
    });
    def(module, "determinants", [](In a, bool check) {
        const auto found = linalg::determinants(a, control(check));
        return std::tuple{found.det, found.sign, found.logabsdet};
    });
    def(module, "matrix_power",
        [](In a, std::int64_t n, bool check) { return linalg::matrix_power(a, n, control(check)); });
    def(module, "matrix_norm", [](In a, int ord, bool check) {
        return linalg::matrix_norm(a, static_cast<linalg::MatrixNorm>(ord), control(check));
    });

    nb::class_<Tolerance>(module, "Tolerance").def(nb::init<Rtol>(), nb::arg().none()).def(nb::init<AnyArray>());
    def(module, "pinv", [](In a, const Tolerance& rtol, bool check) { return linalg::pinv(a, rtol, control(check)); });
    def(module, "matrix_ranks",
        [](In a, const Tolerance& rtol) { return linalg::matrix_ranks(a, rtol, control(true)); });
    def(module, "lstsq", [](In a, In b, const Tolerance& rtol, bool check) {
        const auto found = linalg::lstsq(a, b, rtol, control(check));
        return std::tuple{found.x, found.residual_norms, found.rank, found.singular_values};
    });
}

void bind_sparse(nb::module_& module) {
    using Positions = const Input<std::int32_t>&;
    nb::class_<AnyCsrMatrix> csr(module, "Csr");
    csr.def("shape", [](const AnyCsrMatrix& a) { return a.shape().lengths(); });
    csr.def("parts", [](const AnyCsrMatrix& a) { return std::tuple(a.values(), a.columns(), a.offsets()); });
    def(csr, "diagonal", &AnyCsrMatrix::diagonal);
    def(csr, "to_dense", &AnyCsrMatrix::to_dense);
    def(csr, "transpose", &AnyCsrMatrix::transposed);
    def(csr, "matmul", &AnyCsrMatrix::times);
    def(csr, "operator", [](const AnyCsrMatrix& a) { return AnyOperator(a); });
    def(module, "csr",
        [](const Context& gpu, const Shape& shape, Positions offsets, Positions columns, DType dtype,
           const Input<std::uint8_t>& values) {
            return AnyCsrMatrix::from_rows(gpu, shape, span_of(offsets), span_of(columns), host_values(dtype, values));
        });
    def(module, "csr_from_triplets",
        [](const Context& gpu, const Shape& shape, Positions rows, Positions columns, DType dtype,
           const Input<std::uint8_t>& values) {
            return AnyCsrMatrix::from_triplets(gpu, shape, span_of(rows), span_of(columns), host_values(dtype, values));
        });
    def(module, "read_matrix_market", &AnyCsrMatrix::from_matrix_market);

    nb::class_<AnyOperator> map(module, "Operator");
    def(map, "apply", &AnyOperator::operator());
    def(map, "adjoint", &AnyOperator::adjoint);
    def(module, "dense_operator", [](In a) { return AnyOperator(a); });
    def(module, "jacobi", [](In diagonal) { return linalg::jacobi(diagonal); });
    module.def(
        "function_operator",
        [](const Shape& shape, Product apply, std::optional<Product> adjoint, DType dtype) {
            return AnyOperator(shape, calling(apply), adjoint ? calling(*adjoint) : nullptr, dtype);
        },
        nb::keep_alive<0, 2>(), nb::keep_alive<0, 3>());
    def(module, "iterate", &solve_named);
}

} // namespace

void bind_linalg(nb::module_& module) {
    using Floats = Array<float>;
    def(module, "matmul", [](const Floats& a, const Floats& b) { return linalg::matmul(a, b); });
    def(module, "pairwise_distances", [](const Floats& a, const Floats& b, std::string_view metric) {
        return linalg::pairwise_distances(a, b, som::parse<Metric>(metric));
    });
    def(module, "nearest", [](const Floats& samples, const Floats& nodes, std::string_view metric, bool gaps) {
        return nearest(samples, nodes, {som::parse<Metric>(metric), {}, gaps});
    });
    bind_dense(module);
    bind_sparse(module);
}

} // namespace tx::python
