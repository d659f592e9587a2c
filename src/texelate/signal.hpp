// Convolution, correlation and recursive filters, with scipy.signal's names, arguments, defaults and results.
#pragma once

#include <texelate/array/creation.hpp>

namespace tx::signal {

/// Which results there are: all, those at the first operand's places, or those that need nothing beyond its ends.
enum class Mode { full, same, valid };
/// `automatic` goes by the sizes and the type.
enum class Method { automatic, direct, fft };
/// What convolve2d takes to lie beyond the first operand: `fillvalue`, its repetition or its reflection.
enum class Boundary { fill, wrap, symm };

struct Options {
    Mode mode = Mode::full;
    Method method = Method::automatic;
};

struct FftOptions {
    Mode mode = Mode::full;
    /// The axes that are convolved. The others broadcast.
    Axes axes{};
};

struct PlaneOptions {
    Mode mode = Mode::full;
    Boundary boundary = Boundary::fill;
    double fillvalue = 0;
};

/// The operands have one number of axes, and the result the type that they promote to. Integers are exact: these wait
/// for the GPU to bound the sums, and throw a LimitError if those could pass 2^53.
AnyArray convolve(const AnyArray& a, const AnyArray& b, const Options& options = {});
/// The convolution with b reversed and conjugated.
AnyArray correlate(const AnyArray& a, const AnyArray& b, const Options& options = {});
/// The direct convolution of two matrices.
AnyArray convolve2d(const AnyArray& a, const AnyArray& b, const PlaneOptions& options = {});
/// The result is floating, and its error is relative to the operands' norms.
AnyArray fftconvolve(const AnyArray& a, const AnyArray& b, const FftOptions& options = {});

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_TYPED(name, OwnOptions, result)                                                                       \
    template <Element A, Element B> auto name(const Array<A>& a, const Array<B>& b, const OwnOptions& options = {}) {  \
        using Result = Array<tx::detail::ElementOf<result(promote(dtype_of<A>, dtype_of<B>)), A, B>>;                  \
        return Result(name(static_cast<const AnyArray&>(a), static_cast<const AnyArray&>(b), options));                \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_TYPED(convolve, Options, )
TEXELATE_TYPED(correlate, Options, )
TEXELATE_TYPED(convolve2d, PlaneOptions, )
TEXELATE_TYPED(fftconvolve, FftOptions, tx::detail::floating_type)
#undef TEXELATE_TYPED

/// A filter's output, and the state that the next part of the signal starts from.
template <class A> struct Filtered {
    A y;
    A zf;
};

/// Solves a[0] y[n] + a[1] y[n - 1] + ... = b[0] x[n] + b[1] x[n - 1] + ... along an axis. The state `zi` is that of
/// the transposed direct form II, and has the filter's order as its length along that axis; without it the filter
/// starts at rest. The results have x's floating type, but a recursion runs in float64 if the driver has that, and
/// then leaves its state in float64.
Filtered<AnyArray> lfilter(const std::vector<double>& b, const std::vector<double>& a, const AnyArray& x, int axis,
                           const AnyArray& zi);
template <Element T>
auto lfilter(const std::vector<double>& b, const std::vector<double>& a, const Array<T>& x, int axis = -1) {
    return Array<tx::detail::ElementOf<tx::detail::floating_type(dtype_of<T>), T>>(lfilter(b, a, x, axis, {}).y);
}

} // namespace tx::signal
