#include <texelate/ops/matmul/product.hpp>

#include <texelate/array/kernel.hpp>
#include <texelate/compile/glsl/source.hpp>
#include <texelate/ops/matmul/passes.hpp>
#include <texelate/ops/reduce/internal.hpp>

namespace tx::dynamic {
namespace {

/// The terms that one call of the kernel adds. Four calls stay well within the cap on an invocation's loops.
constexpr std::int64_t longest_piece = 2048;

Kernel product_kernel(DType dtype, std::int64_t piece_length) {
    const std::string_view type = kernel::scalar_name(dtype);
    return Kernel(
        concat("#define T ", type, "\n#define ZERO ", kernel::zero_text(dtype), "\n#define IS_FINITE(x) ",
               detail::is_floating(dtype) ? "tx_isfinite(x)\n" : "true\n", glsl::shader_file("matmul/any_type.glsl"),
               type, " kernel(int matrix, int piece, int i, int j) { return piece_of_product(matrix, piece, i, j); }"),
        {.name = "matmul", .work = 32 * piece_length});
}

/// The product of two stacks of matrices of one type, which takes at least 32 bits.
AnyArray product_of_stacks(const AnyArray& a, const AnyArray& b) {
    const auto leading = [](const AnyArray& x) { return Shape(std::vector(x.shape().begin(), x.shape().end() - 2)); };
    const Shape stack = broadcast_shapes("matmul", leading(a), leading(b));
    const auto stacked = [&](std::int64_t rows, std::int64_t columns) {
        std::vector<std::int64_t> lengths = stack.lengths();
        lengths.insert(lengths.end(), {rows, columns});
        return Shape(std::move(lengths));
    };
    if (a.dtype() == DType::float32) return detail::product(Array<float>(a), Array<float>(b));
    const std::int64_t rows = a.shape()[-2], terms = a.shape()[-1], columns = b.shape()[-1], count = stack.size();
    const AnyArray left = reshape(broadcast_to(a, stacked(rows, terms)), {count, rows, terms});
    const AnyArray right = reshape(broadcast_to(b, stacked(terms, columns)), {count, terms, columns});
    // A kernel needs a sampler for each plane of each page. A reduction of all the terms is slower, but needs few.
    const plan::Target& target = detail::target_of(a);
    const std::int64_t pages = ceil_div(left.size(), target.page()) + ceil_div(right.size(), target.page());
    if (terms == 0 || pages * traits(a.dtype()).planes > target.limits.samplers)
        return dot(expand_dims(a, -1), expand_dims(b, -3), {.axis = -2});
    const std::int64_t pieces = ceil_div(terms, longest_piece), length = ceil_div(terms, pieces);
    const AnyArray parts = product_kernel(a.dtype(), length)({count, pieces, rows, columns},
                                                             {{"a", left}, {"b", right}, {"piece_length", length}})[0];
    return reshape(pieces > 1 ? sum(parts, {.axis = 1}) : parts, stacked(rows, columns));
}

} // namespace

AnyArray matrix_product(const AnyArray& a, const AnyArray& b) {
    detail::common_engine("matmul", {a, b});
    if (a.rank() == 0 || b.rank() == 0 || a.shape()[-1] != b.shape()[b.rank() > 1 ? -2 : -1])
        throw ShapeError(concat("matmul: cannot multiply shapes ", a.shape(), " and ", b.shape()));
    const DType dtype = promote(a.dtype(), b.dtype());
    const AnyArray left = astype(a, detail::sum_type(dtype)), right = astype(b, detail::sum_type(dtype));
    // With a vector no element of the matrix is used twice, so a plain reduction is as quick as can be.
    if (b.rank() == 1) return astype(dot(left, right, {.axis = -1}), dtype);
    if (a.rank() == 1) return astype(dot(expand_dims(left, 1), right, {.axis = -2}), dtype);
    return astype(product_of_stacks(left, right), dtype);
}

} // namespace tx::dynamic
