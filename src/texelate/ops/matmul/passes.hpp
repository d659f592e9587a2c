// The blocked kernels that pair every row of one matrix with every row of another. Operands and results fit one page
// each, and rows are padded with zeros to a whole number of texels; pairwise.cpp cuts larger jobs into such pieces.
#pragma once

#include <texelate/compile/builder.hpp>
#include <texelate/ops/matmul/pairwise.hpp>

namespace tx::plan {

/// The rows, and the columns, that a work group of shaders/matmul/blocked.comp.glsl covers.
inline constexpr std::int64_t tile_side = 128;

struct PairwiseJob {
    std::int64_t batches;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t features;
    Pairing pairing;
    /// On the compute back end: whether each operand is given transposed, and then its features are not padded.
    std::array<bool, 2> turned{};

    std::int64_t depth() const { return round_up(features, 4); }
};

/// Sets the switches of shaders/matmul/blocked.comp.glsl for a kernel whose work is known.
void tune_blocked(const Target& target, LaunchBuilder& kernel, std::int64_t depth);

/// Into how many pieces the job's depth is cut, to keep loops short and a small result from idling the GPU.
std::int64_t depth_pieces(const Target& target, const PairwiseJob& job);

/// The elements that the job stores.
std::int64_t stored_size(const Target& target, const PairwiseJob& job);

/// The launch that takes the job's two operands.
graph::LaunchPtr pairwise_launch(const Target& target, const PairwiseJob& job);

/// For a (batches, rows, depth) and b (batches, columns, depth), the (batches, pieces, rows, columns) partial results.
NodePtr pairwise(const Target& target, const PairwiseJob& job, const NodePtr& a, const NodePtr& b);

} // namespace tx::plan

namespace tx::detail {

/// The array with zeros added to its last axis, so that each row is whole texels.
Array<float> pad_rows(const Array<float>& x);

/// a @ b, for stacks of matrices of one context whose inner lengths agree.
Array<float> product(const Array<float>& a, const Array<float>& b);

} // namespace tx::detail
