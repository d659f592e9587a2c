// Restarted GMRES (Saad and Schultz). The basis is on the GPU, and the small least-squares problem is on the host.
#include <texelate/linalg/iteration.hpp>

#include <Eigen/Jacobi>

namespace tx::linalg {
namespace {

/// Minimises |length e1 - h y| for a Hessenberg h that grows a column at a time, by Givens rotations.
class ProjectedProblem {
public:
    ProjectedProblem(double length, double epsilon) : rhs_(Eigen::VectorXcd::Constant(1, length)), epsilon_(epsilon) {}

    /// Returns false if the column adds nothing, which means that the matrix is singular.
    bool add(const std::vector<std::complex<double>>& overlaps) {
        const Eigen::Index k = triangle_.cols();
        Eigen::VectorXcd column = Eigen::VectorXcd::Map(overlaps.data(), k + 2);
        for (Eigen::Index i = 0; i < k; ++i) column.applyOnTheLeft(i, i + 1, rotations_[i].adjoint());
        largest_ = std::max(largest_, column.lpNorm<Eigen::Infinity>());
        std::complex<double> pivot = 0;
        rotations_.emplace_back().makeGivens(column[k], column[k + 1], &pivot);
        if (!(std::abs(pivot) > epsilon_ * largest_)) return false;
        triangle_.conservativeResize(k + 1, k + 1);
        triangle_.col(k) << column.head(k), pivot;
        rhs_.conservativeResizeLike(Eigen::VectorXcd::Zero(k + 2));
        rhs_.applyOnTheLeft(k, k + 1, rotations_[k].adjoint());
        return true;
    }

    double residual() const { return std::abs(rhs_[triangle_.cols()]); }
    std::vector<std::complex<double>> solution() const {
        const Eigen::VectorXcd y = triangle_.triangularView<Eigen::Upper>().solve(rhs_.head(triangle_.cols()));
        return {y.begin(), y.end()};
    }

private:
    Eigen::VectorXcd rhs_;
    Eigen::MatrixXcd triangle_;
    std::vector<Eigen::JacobiRotation<std::complex<double>>> rotations_;
    double epsilon_;
    double largest_ = 0;
};

Stepper start_gmres(std::int64_t restart, const System& system, AnyArray x, AnyArray v) {
    const double epsilon = Precision(v).epsilon;
    AnyArray origin = x; // Where this cycle began, and the residual there.
    double length = 1;
    AnyArray basis = expand_dims(v, 0);
    ProjectedProblem projected(length, epsilon);
    return [=]() mutable -> Step {
        const auto report = [&](double progress) { return Step{x, filled(real(v), {}, progress)}; };
        AnyArray w = system.a(v);
        // Classical Gram-Schmidt is two products with the whole basis, and doing it twice makes it accurate.
        AnyArray overlaps = filled(v, {basis.shape()[0]}, 0);
        for (int repeat = 0; repeat < 2; ++repeat) {
            const AnyArray more = dynamic::matrix_product(conj(basis), w);
            w = stored(w - dynamic::matrix_product(more, basis));
            overlaps = stored(overlaps + more);
        }
        const AnyArray rest = lengths(w, 0);
        if (!projected.add(to_host(concatenate({overlaps, astype(rest, v.dtype())}))))
            return report(signal(Stop::breakdown));
        const AnyArray weights = from_host(v.context(), projected.solution(), overlaps.shape(), v.dtype());
        x = origin + dynamic::matrix_product(weights, basis); // Lazy: most iterates are never needed.

        if (basis.shape()[0] < restart) {
            v = stored(w / rest);
            basis = stored(concatenate({basis, expand_dims(v, 0)}));
            return report(projected.residual() * projected.residual());
        }
        origin = stored(x);
        const AnyArray r = stored(system.b - system.a(x));
        const double before = std::exchange(length, to_double(lengths(r, 0)));
        v = r / length;
        basis = expand_dims(v, 0);
        projected = ProjectedProblem(length, epsilon);
        // A cycle that gains nothing would be repeated for ever.
        return report(length > (1 - 8 * epsilon) * before ? signal(Stop::stagnated) : length * length);
    };
}

} // namespace

SolutionOf<AnyArray> gmres(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    if (options.restart < 1) throw ArgumentError(concat("gmres: restart must be 1 or more, but is ", options.restart));
    const std::int64_t restart = std::min<std::int64_t>(options.restart, a.shape()[0]);
    return iterate({.name = "gmres", .start = std::bind_front(start_gmres, restart), .batch = 1}, a, b, options);
}

} // namespace tx::linalg
