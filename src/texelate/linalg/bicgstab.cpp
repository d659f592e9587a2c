// BiCGSTAB(l) (Sleijpen and Fokkema): l steps of BiCG, then the polynomial of degree l that shrinks the residual most.
// With l = 1 it is van der Vorst's BiCGSTAB.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

class Bicgstab {
public:
    Bicgstab(std::size_t degree, System system, AnyArray x, const AnyArray& r)
        : system_(std::move(system)), degree_(degree), x_(std::move(x)), r_{r}, u_{r} {}

    Step operator()() {
        bicg_step();
        if (r_.size() > degree_) minimise();
        return {x_, squared_length(r_[0])};
    }

private:
    void bicg_step() {
        const AnyArray rho = inner(system_.b, r_.back());
        if (rho_.has_value()) {
            const AnyArray beta = alpha_ * (rho / rho_);
            for (std::size_t i = 0; i < u_.size(); ++i) u_[i] = minus_times(r_[i], beta, u_[i]);
        }
        rho_ = rho;
        u_.push_back(system_.a(u_.back()));
        alpha_ = ratio(rho, inner(system_.b, u_.back()));
        x_ = plus_times(x_, alpha_, u_[0]);
        for (std::size_t i = 0; i < r_.size(); ++i) r_[i] = minus_times(r_[i], alpha_, u_[i + 1]);
        r_.push_back(system_.a(r_.back()));
    }

    /// Removes from r its part along a r, ..., a^l r, which Gram-Schmidt makes orthogonal first.
    void minimise() {
        std::vector<AnyArray> sources = r_; // a sources[j - 1] stays equal to r_[j].
        std::vector<AnyArray> squares(r_.size());
        // A vector of zeros means that the answer is already exact.
        const auto part = [&](const AnyArray& v, std::size_t j) {
            return stored(where(squares[j] == 0, 0, inner(r_[j], v) / squares[j]));
        };
        AnyArray omega;
        for (std::size_t j = 1; j <= degree_; ++j) {
            for (std::size_t i = 1; i < j; ++i) {
                const AnyArray overlap = part(r_[j], i);
                r_[j] = minus_times(r_[j], overlap, r_[i]);
                u_[j] = minus_times(u_[j], overlap, u_[i]);
                sources[j - 1] = minus_times(sources[j - 1], overlap, sources[i - 1]);
            }
            squares[j] = squared_length(r_[j]);
            omega = part(r_[0], j);
            x_ = plus_times(x_, omega, sources[j - 1]);
            r_[0] = minus_times(r_[0], omega, r_[j]);
            u_[0] = minus_times(u_[0], omega, u_[j]);
        }
        rho_ = -omega * rho_;
        r_.resize(1);
        u_.resize(1);
    }

    System system_;
    std::size_t degree_;
    AnyArray x_;
    // Element j is a^j times the residual, or times the search direction.
    std::vector<AnyArray> r_;
    std::vector<AnyArray> u_;
    AnyArray rho_;
    AnyArray alpha_;
};

} // namespace

SolutionOf<AnyArray> bicgstab(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    const auto start = [](const auto&... state) { return Bicgstab(1, state...); };
    return iterate({.name = "bicgstab", .start = start}, a, b, options);
}

SolutionOf<AnyArray> bicgstab_l(const AnyOperator& a, const AnyArray& b, const AnySolverOptions& options) {
    if (options.degree < 1 || options.degree > 8)
        throw ArgumentError(concat("bicgstab_l: degree must be from 1 to 8, but is ", options.degree));
    const auto start = [&](const auto&... state) { return Bicgstab(options.degree, state...); };
    return iterate({.name = "bicgstab_l", .start = start, .degree = options.degree}, a, b, options);
}

} // namespace tx::linalg
