#include <texelate/linalg/job.hpp>

#include <texelate/linalg/matrices.hpp>

namespace tx::linalg::detail {
namespace {

Shape before_last(const Shape& shape, int count) { return std::vector(shape.begin(), shape.end() - count); }

/// The axes of `front`, followed by the last `count` of `back`.
Shape joined(const Shape& front, const Shape& back, int count) {
    std::vector<std::int64_t> lengths = front.lengths();
    lengths.insert(lengths.end(), back.end() - count, back.end());
    return lengths;
}

} // namespace

void expect_matrices(std::string_view operation, const Shape& shape) {
    if (shape.rank() < 2) throw ShapeError(concat(operation, ": needs at least two axes, but the shape is ", shape));
}

void expect_squares(std::string_view operation, const Shape& shape) {
    if (shape.rank() < 2 || shape[-1] != shape[-2])
        throw ShapeError(concat(operation, ": needs square matrices, but the shape is ", shape));
}

void expect_one_matrix(std::string_view operation, const Shape& shape, std::string_view for_stacks) {
    if (shape.rank() > 2)
        throw ShapeError(
            concat(operation, ": needs one matrix, but the shape is ", shape, "; ", for_stacks, " takes a stack"));
}

Job::Job(std::string_view operation, const AnyArray& a, Control control, const AnyArray& b)
    : name(operation), control_(std::move(control)),
      dtype_(tx::detail::floating_type(b.has_value() ? promote(a.dtype(), b.dtype()) : a.dtype())), b_(b),
      scope_(a.context()) {
    expect_matrices(name, a.shape());
    stack_ = before_last(a.shape(), 2);
    if (!b.has_value()) return;
    if (b.rank() == 0 || b.shape()[b.rank() == 1 ? 0 : -2] != a.shape()[-2])
        throw ShapeError(concat(name, ": b of shape ", b.shape(), " does not fit a matrix of shape ", a.shape()));
    if (a.rank() > 2 && b.rank() > 2) stack_ = broadcast_shapes(name, stack_, before_last(b.shape(), 2));
}

AnyArray Job::flattened(const AnyArray& x, int rank) const {
    return reshape(broadcast_to(x, joined(stack_, x.shape(), rank)), joined({stack_.size()}, x.shape(), rank));
}

AnyArray Job::matrices(const AnyArray& x) const { return flattened(astype(x, dtype_), 2); }

AnyArray Job::finite(const AnyArray& matrices) {
    if (is_finite(matrices)) return matrices;
    if (control_.check_finite) refuse<ArgumentError>(!isfinite(matrices), "the matrix holds NaN or an infinity");
    const AnyArray bad = any(!isfinite(matrices), each_matrix());
    bad_matrices_ = bad_matrices_.has_value() ? bad_matrices_ || bad : bad;
    return stored(where(bad, identities(matrices, matrices.shape()[1], matrices.shape()[2]), matrices));
}

AnyArray Job::unchecked_columns() const {
    AnyArray b = b_.rank() == 1 ? expand_dims(b_, 1) : b_;
    if (b.rank() > 2 && stack_.rank() == 0) {
        const std::int64_t count = before_last(b.shape(), 2).size(), rows = b.shape()[-2], width = b.shape()[-1];
        b = reshape(transpose(reshape(b, {count, rows, width}), {1, 0, 2}), {rows, count * width});
    }
    return matrices(b);
}

AnyArray Job::columns() {
    AnyArray b = unchecked_columns();
    if (is_finite(b)) return b;
    if (control_.check_finite) refuse<ArgumentError>(!isfinite(b), "b holds NaN or an infinity");
    bad_columns_ = any(!isfinite(b), along(1));
    return stored(where(bad_columns_, 0, b));
}

AnyArray Job::checked(const AnyArray& x) const {
    if (control_.check_finite && !is_finite(x))
        refuse<LinAlgError>(!isfinite(x), "the result is too large for ", part_type(dtype_));
    return stored(x);
}

AnyArray Job::marked(const AnyArray& x) const {
    if (!bad_matrices_.has_value()) return x;
    const Shape flags = Shape(std::vector<std::int64_t>(x.rank(), 1)).with(0, stack_.size());
    return where(reshape(bad_matrices_, flags), NAN, x);
}

AnyArray Job::shaped(const AnyArray& x) const { return reshape(stored(x), joined(stack_, x.shape(), x.rank() - 1)); }

AnyArray Job::solution(const AnyArray& columns) const {
    const AnyArray x = result(bad_columns_.has_value() ? where(bad_columns_, NAN, columns) : columns);
    if (b_.rank() == 1) return reshape(x, before_last(x.shape(), 1));
    if (b_.rank() == 2 || stack_.rank() > 0) return x;
    const std::int64_t count = before_last(b_.shape(), 2).size(), rows = x.shape()[0];
    return stored(reshape(transpose(reshape(x, {rows, count, b_.shape()[-1]}), {1, 0, 2}), b_.shape().with(-2, rows)));
}

std::optional<Job::Flag> Job::first_set(const AnyArray& flags) const {
    if (!holds_any(flags)) return {};
    const std::int64_t first = argmax(flags).item(), each = flags.size() / stack_.size();
    std::vector<std::int64_t> index = stack_.strides();
    for (int axis = 0; axis < stack_.rank(); ++axis) index[axis] = first / each / index[axis] % stack_[axis];
    const std::string matrix = index.empty() ? "" : concat("at [", tx::detail::joined(index, ", "), "] in the stack, ");
    return Flag{first % each, concat(name, ": ", matrix)};
}

void Job::poll(const AnyArray& work) const {
    if (!control_.poll) return;
    if (work.size() >= 1 << 22) work.context().synchronize();
    control_.poll();
}

} // namespace tx::linalg::detail
