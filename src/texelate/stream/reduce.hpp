// Reductions of data that need not fit in GPU memory or in RAM. The GPU reduces each tile, and the tiles' results are
// merged in higher precision, so the numerical contract holds at any length.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/io/tiles.hpp>
#include <texelate/runtime/context.hpp>

namespace tx::stream {

enum class Reduction { sum, prod, mean, var, stddev, min, max, argmin, argmax, norm, dot, count_nonzero };

using tx::to_text;
/// The name that the command uses, such as "sum" or "std".
std::string to_text(Reduction reduction);

struct Options {
    /// Without an axis, all the elements are one vector.
    std::optional<int> axis{};
    /// The order of a norm.
    double ord = 2;
    /// The divisor of a variance is the count less this.
    double ddof = 0;
    bool skip_nan = false;
    /// Rounds the elements of an integer file to `dtype`, instead of keeping them exact.
    bool as_float = false;
    /// The type of the arithmetic and of its results: float32, or float64, which a source of doubles gets in any case.
    DType dtype = DType::float32;
};

struct Result {
    Shape shape{};
    /// Whether the elements are in `integers`. Counts and positions are, and so are the sums, products, extremes and
    /// dot products of integer files; one that does not fit 64 bits is a LimitError.
    bool integral = false;
    std::vector<float> floats{};
    std::vector<std::int64_t> integers{};
    /// The names of the number columns, if the input is a table that has names.
    std::vector<std::string> names{};
    /// How many tiles it took.
    std::int64_t tiles = 0;
    /// What the readers decided or left out.
    std::vector<std::string> notes{};
    /// Which holds the elements: `floats` for float32, `doubles` for float64 or `integers` for int64.
    DType dtype = DType::float32;
    std::vector<double> doubles{};
};

/// Reduces the rows x columns of a source in one reading. Results mean what numpy's do.
Result reduce(const Context& gpu, Reduction reduction, io::TileSource& source, const Options& options = {});

/// The sum of products of two sources, which need the same shape, or without an axis only the same size.
Result dot(const Context& gpu, io::TileSource& a, io::TileSource& b, const Options& options = {});

/// Reduces one file, or two for a dot product. A .npy or IDX file keeps its shape and its integers, unless `read`
/// chooses among its columns. If either `options` or `read` asks for float64, both the reading and the arithmetic use
/// it.
Result reduce_files(const Context& gpu, Reduction reduction, const std::vector<std::string>& paths,
                    const Options& options = {}, const io::ReadOptions& read = {});

} // namespace tx::stream
