// One call of a dense method: its arguments' checks, its stack of matrices, its errors. Not part of the public API.
#pragma once

#include <texelate/core/text.hpp>
#include <texelate/linalg/any_dense.hpp>
#include <texelate/linalg/scaling.hpp>

namespace tx::linalg::detail {

/// Throws a ShapeError unless the shape is that of a matrix or a stack of them, or of square ones.
void expect_matrices(std::string_view operation, const Shape& shape);
void expect_squares(std::string_view operation, const Shape& shape);
/// Throws a ShapeError for a stack, and names the function that would take it.
void expect_one_matrix(std::string_view operation, const Shape& shape, std::string_view for_stacks);

/// Within a method every array has one leading axis, which counts the matrices, and one floating type. A Job brings
/// the arguments into that form and the results out of it. It holds the context meanwhile.
class Job {
public:
    /// The stack and the type are those in which the matrices meet b, if there is a right-hand side.
    Job(std::string_view name, const AnyArray& a, Control control, const AnyArray& b = {});

    /// An argument in the job's type, with one axis in front of its last two.
    AnyArray matrices(const AnyArray& x) const;
    /// The same for the last `rank` axes, in the argument's own type.
    AnyArray flattened(const AnyArray& x, int rank) const;
    /// The matrices, checked. If the caller allows NaN, a matrix that holds some is replaced, and marked.
    AnyArray finite(const AnyArray& matrices);
    /// The right-hand side as checked columns. For a single matrix, those of a whole stack stand side by side.
    AnyArray columns();
    AnyArray unchecked_columns() const;

    /// Throws unless the values are finite, or the caller allows an overflow.
    AnyArray checked(const AnyArray& x) const;
    /// NaN for each marked matrix.
    AnyArray marked(const AnyArray& x) const;
    /// The values, evaluated, with the caller's leading axes.
    AnyArray shaped(const AnyArray& x) const;
    AnyArray result(const AnyArray& x) const { return shaped(marked(x)); }
    /// The same for a result with a column for each of columns().
    AnyArray solution(const AnyArray& x) const;

    /// The first flag that is set: its place within its matrix, and the start of a message, which names that matrix.
    struct Flag {
        std::int64_t place;
        std::string opening;
    };
    std::optional<Flag> first_set(const AnyArray& flags) const;
    template <class E> void refuse(const AnyArray& flags, const auto&... why) const {
        if (const auto flag = first_set(flags)) throw E(concat(flag->opening, why...));
    }

    /// Lets the caller cancel. After work on a large array it first waits, so that little is ever queued.
    void poll(const AnyArray& work) const;
    std::function<void(const AnyArray&)> poller() const {
        return [this](const AnyArray& work) { poll(work); };
    }

    std::string_view name;

private:
    Control control_;
    DType dtype_;
    Shape stack_;
    AnyArray b_;
    AnyArray bad_matrices_;
    AnyArray bad_columns_;
    Context::Scope scope_;
};

} // namespace tx::linalg::detail
