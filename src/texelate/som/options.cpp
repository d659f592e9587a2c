#include <texelate/som/options.hpp>

#include <cmath>

namespace tx::som {

void Options::check() const {
    Grid{grid.rows == 0 ? 2 : grid.rows, grid.cols == 0 ? 1 : grid.cols, grid.lattice, grid.toroid}.check();
    if (epochs < 0 || epochs > 1'000'000) throw ArgumentError(concat("epochs must be 0 to 1000000, not ", epochs));
    for (const double end : {sigma_start.value_or(1), sigma_end})
        if (!std::isfinite(end) || end <= 0) throw ArgumentError(concat("sigma must be finite and above 0, not ", end));
    if (clusters < 0 || clusters > 1000) throw ArgumentError(concat("clusters must be 0 to 1000, not ", clusters));
    if ((start == Start::codebook) == codebook.values.empty())
        throw ArgumentError("a starting codebook and Start::codebook go together");
    if (Shape{codebook.rows, codebook.cols, codebook.features}.size() != std::ssize(codebook.values))
        throw ShapeError("the starting codebook does not have rows x cols x features values");
    for (const float value : codebook.values)
        if (!std::isfinite(value)) throw ArgumentError(concat("the starting codebook holds ", value));
}

double Options::sigma(int epoch) const {
    const double first = sigma_start.value_or(std::max(std::max(grid.rows, grid.cols) / 4.0, sigma_end));
    if (epoch == 0) return first;
    if (epoch >= epochs - 1) return sigma_end;
    const double share = epoch / (epochs - 1.0);
    return cooling == Cooling::linear ? first + (sigma_end - first) * share
                                      : first * std::pow(sigma_end / first, share);
}

} // namespace tx::som
