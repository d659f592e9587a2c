// Lazy arrays on the GPU. An array is a value: nothing that happens to another array changes it.
#pragma once

#include <texelate/core/dtype.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/memory.hpp>
#include <texelate/core/shape.hpp>
#include <texelate/runtime/context.hpp>

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

namespace tx {

namespace adl {
/// Lets an unqualified sqrt(v) in a user's lambda find the elementwise functions.
struct Base {};
} // namespace adl

/// An array whose element type is known only at run time. The functions in tx::dynamic take these, and the typed
/// functions in tx are thin wrappers around them.
class AnyArray {
public:
    /// An array with no value yet; using it throws.
    AnyArray() = default;
    // These are not inline, as every expression has several, and users' files then compile sooner.
    AnyArray(const AnyArray&);
    AnyArray(AnyArray&&) noexcept = default;
    AnyArray& operator=(const AnyArray&);
    AnyArray& operator=(AnyArray&&) noexcept;
    ~AnyArray();

    DType dtype() const;
    const Shape& shape() const;
    int rank() const { return shape().rank(); }
    std::int64_t size() const;
    Context context() const;

    /// Whether it holds an array at all.
    bool has_value() const { return node_ != nullptr; }
    /// Whether the elements are stored on the GPU, rather than still an expression.
    bool evaluated() const;
    /// Evaluates and copies the elements to `out` in row-major order, as numpy lays them out.
    void read_bytes(void* out) const;

    // For the library's own layers. A scalar or a traced argument has no engine.
    AnyArray(std::shared_ptr<runtime::Engine> engine, std::shared_ptr<graph::Node> node)
        : engine_(std::move(engine)), node_(std::move(node)) {}
    const std::shared_ptr<runtime::Engine>& engine() const { return engine_; }
    const std::shared_ptr<graph::Node>& node() const;

private:
    std::shared_ptr<runtime::Engine> engine_;
    std::shared_ptr<graph::Node> node_;
};

/// The elements in nested brackets. Of more than 1,000, only the first and the last three along each axis are shown.
std::string to_text(const AnyArray& x);
std::ostream& operator<<(std::ostream& out, const AnyArray& x);

namespace dynamic {
/// Runs the passes that the arrays need and keeps their results. Reductions of one input share a pass.
void evaluate(const std::vector<AnyArray>& arrays);
/// Starts to compile the programs that evaluating the arrays would need, if the driver has threads for that. Until
/// the context's scope ends, evaluating does not wait for any program to link, and so may hold more memory.
void precompile(const std::vector<AnyArray>& arrays);
/// The passes that evaluating the arrays would run, with their sizes and their kernels' own GLSL. Runs nothing.
std::string explain(const std::vector<AnyArray>& arrays);
/// The same with the whole text of each shader.
std::string explain_shaders(const std::vector<AnyArray>& arrays);
/// Converts each element. Floats go to integers toward zero and saturate, with NaN as 0; anything non-zero is true.
/// Integers wrap. A complex number converts only to another complex type, or to bool.
AnyArray astype(const AnyArray& x, DType dtype);
/// The elements that the slices select, one slice for each leading axis.
AnyArray slice(const AnyArray& x, const std::vector<Slice>& slices);
/// A copy of x in which the selected elements are `values`, broadcast and converted to fit.
AnyArray replace(const AnyArray& x, const std::vector<Slice>& slices, const AnyArray& values);
/// Writes the values into x's own storage, and returns true, if nothing else holds it and most of it stays as it is.
bool replace_in_place(const AnyArray& x, const std::vector<Slice>& slices, const AnyArray& values);
/// Returns x, or throws a TypeError if it has another type.
const AnyArray& expect(const AnyArray& x, DType dtype);
/// Throws a ShapeError unless the shape has exactly `count` elements.
void expect_size(std::string_view operation, const Shape& shape, std::int64_t count);
} // namespace dynamic

/// A lazy array. Copying one is cheap, and never copies elements.
template <class T> class Array : public AnyArray, public adl::Base {
    static constexpr bool known_type = Element<T>; // A concept in the assertion would add a page of notes to the error.
    static_assert(known_type, "an array holds bool, int8_t to uint64_t, float, double, or std::complex of those two");

public:
    using value_type = T;

    Array() = default;
    /// Gives a type to an AnyArray; throws a TypeError if it has another.
    explicit Array(const AnyArray& any) : AnyArray(dynamic::expect(any, dtype_of<T>)) {}
    Array(std::shared_ptr<runtime::Engine> engine, std::shared_ptr<graph::Node> node)
        : AnyArray(std::move(engine), std::move(node)) {}

    /// Stores the elements on the GPU now, so that later uses do not compute them again.
    Array evaluate() const {
        dynamic::evaluate({*this});
        return *this;
    }

    /// Copies the elements into a contiguous range of the same size.
    template <std::ranges::contiguous_range Out> void copy_to(Out&& out) const {
        static_assert(std::same_as<std::ranges::range_value_t<Out>, T>, "copy_to needs a range of the array's type");
        dynamic::expect_size("copy_to", shape(), static_cast<std::int64_t>(std::ranges::size(out)));
        read_bytes(std::ranges::data(out));
    }

    /// The elements in row-major order.
    std::vector<T> to_vector() const {
        std::vector<std::conditional_t<std::same_as<T, bool>, unsigned char, T>> values;
        if (size() > 1 << 24) evaluate(); // One that is far too large is then refused before the host makes room.
        values.reserve(size());
        detail::prefer_huge_pages(values.data(), size() * sizeof(values[0]));
        values.resize(size());
        read_bytes(values.data());
        if constexpr (std::same_as<T, bool>) {
            return {values.begin(), values.end()};
        } else {
            return values;
        }
    }

    /// The only element.
    T item() const {
        dynamic::expect_size("item", shape(), 1);
        T value{};
        read_bytes(&value);
        return value;
    }

    /// The elements converted to another type.
    template <Element U> Array<U> astype() const { return Array<U>(dynamic::astype(*this, dtype_of<U>)); }

    /// Evaluates `values`, broadcast to this array's shape, and holds the result from now on. The old storage is
    /// reused once nothing refers to it, so a loop of assignments runs in constant memory.
    void assign(const Array& values) { assign({}, values); }
    /// The same for the elements that the slices select: x[slices] = values. A few rows are written in place, if
    /// no other array or expression holds this one's storage.
    void assign(const std::vector<Slice>& slices, const Array& values) {
        if (dynamic::replace_in_place(*this, slices, values)) return;
        *this = Array(dynamic::replace(*this, slices, values)).evaluate();
    }

    template <class Never = void> explicit operator bool() const {
        static_assert(!std::is_void_v<Never>,
                      "an array or a traced value cannot be the condition of `if` or `?:`; write "
                      "tx::where(condition, a, b), or call .item() to bring one value to the host");
        return false;
    }
};

/// Whole-array counts, positions and integer sums, which 32 bits cannot always hold, as the halves that a reduction
/// leaves.
class Int64Array {
public:
    /// Sums and products of uint32 are unsigned, as in numpy.
    Int64Array(Array<std::uint32_t> low, Array<std::uint32_t> high, bool is_unsigned = false)
        : low_(std::move(low)), high_(std::move(high)), unsigned_(is_unsigned) {}

    const Shape& shape() const { return low_.shape(); }
    /// The only element; throws as to_vector() does.
    std::int64_t item() const;
    /// The elements in row-major order; throws a LimitError for an unsigned one of 2^63 or more.
    std::vector<std::int64_t> to_vector() const;
    /// The elements modulo 2^64, which is the value of unsigned ones.
    std::vector<std::uint64_t> to_unsigned() const;
    /// The elements as an ordinary array, for further work on the GPU. Smaller integers keep the low bits.
    template <Element U> Array<U> astype() const { return Array<U>(astype(dtype_of<U>)); }
    AnyArray astype(DType dtype) const;
    /// The elements as an array of int64, or of uint64 if they are unsigned.
    AnyArray whole() const;
    /// The two halves of each element.
    const Array<std::uint32_t>& low() const { return low_; }
    const Array<std::uint32_t>& high() const { return high_; }

private:
    Array<std::uint32_t> low_;
    Array<std::uint32_t> high_;
    bool unsigned_;
};

inline std::ostream& operator<<(std::ostream& out, const Int64Array& x) { return out << x.whole(); }

namespace detail {
void collect(std::vector<AnyArray>& list, const AnyArray& x);
void collect(std::vector<AnyArray>& list, const Int64Array& x);
template <class... Arrays> std::vector<AnyArray> collected(const Arrays&... arrays) {
    std::vector<AnyArray> list;
    (collect(list, arrays), ...);
    return list;
}
} // namespace detail

/// Evaluates several arrays together, so that reductions of one input share a pass.
template <class... Arrays> void evaluate(const Arrays&... arrays) { dynamic::evaluate(detail::collected(arrays...)); }

/// The passes that evaluating the arrays would run, with their sizes and their kernels' own GLSL.
template <class... Arrays> std::string explain(const Arrays&... arrays) {
    return dynamic::explain(detail::collected(arrays...));
}

/// The same with the whole text of each shader, as the driver gets it.
template <class... Arrays> std::string explain_shaders(const Arrays&... arrays) {
    return dynamic::explain_shaders(detail::collected(arrays...));
}

} // namespace tx
