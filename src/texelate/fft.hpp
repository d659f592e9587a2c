// Discrete Fourier transforms with numpy.fft's names, arguments and results, for any length. All are lazy.
// float64, complex128 and 64-bit integers are transformed in double precision, and the other types in single.
#pragma once

#include <texelate/array/creation.hpp>

#include <complex>

namespace tx::fft {

/// Which direction is divided by the length. With `ortho`, both are divided by its square root.
enum class Norm { backward, ortho, forward };

struct Options {
    /// The length of the signal; the input is cut short or padded with zeros to fit.
    std::optional<Index> n{};
    int axis = -1;
    Norm norm = Norm::backward;
};

/// The options for several axes.
struct AxesOptions {
    /// A length for each axis; -1 keeps the input's.
    std::optional<Shape> s{};
    /// By default the last two for fft2 and its kin. For fftn it is the last ones that `s` has lengths for, or all.
    std::optional<Shape> axes{};
    Norm norm = Norm::backward;
};

/// Whether the input and the result are complex, or one is real and the other the first half of a Hermitian spectrum.
enum class Form { complex, from_real, to_real };

/// What the functions below call. The halved axis is the last one named.
AnyArray transform(std::string_view name, Form form, bool backward, const AnyArray& x, const AxesOptions& options);

/// The arrays of real and of complex numbers in the precision of T.
template <Element T>
using Real = std::conditional_t<tx::detail::has_doubles(tx::detail::floating_type(dtype_of<T>)), double, float>;
template <Element T> using RealArray = Array<Real<T>>;
template <Element T> using ComplexArray = Array<std::complex<Real<T>>>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_ONE_AXIS(name, Result, form, backward)                                                                \
    template <Element T> Result<T> name(const Array<T>& x, const Options& o = {}) {                                    \
        return Result<T>(transform(#name, Form::form, backward, x,                                                     \
                                   {o.n ? Shape{*o.n} : std::optional<Shape>(), Shape{o.axis}, o.norm}));              \
    }
#define TEXELATE_ANY_AXES(name, Result, form, backward)                                                                \
    TEXELATE_ONE_AXIS(name, Result, form, backward)                                                                    \
    template <Element T> Result<T> name##2(const Array<T>& x, const AxesOptions& o = {}) {                             \
        return Result<T>(                                                                                              \
            transform(#name "2", Form::form, backward, x, {o.s, o.axes.value_or(Shape{-2, -1}), o.norm}));             \
    }                                                                                                                  \
    template <Element T> Result<T> name##n(const Array<T>& x, const AxesOptions& o = {}) {                             \
        return Result<T>(transform(#name "n", Form::form, backward, x, o));                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)
/// fft, fft2 and fftn, and likewise the three below.
TEXELATE_ANY_AXES(fft, ComplexArray, complex, false)
TEXELATE_ANY_AXES(ifft, ComplexArray, complex, true)
/// The frequencies from 0 to n / 2 of a real signal; and the signal again, by default of even length.
TEXELATE_ANY_AXES(rfft, ComplexArray, from_real, false)
TEXELATE_ANY_AXES(irfft, RealArray, to_real, true)
/// The real spectrum of a Hermitian signal, from its first half; and that half again.
TEXELATE_ONE_AXIS(hfft, RealArray, to_real, false)
TEXELATE_ONE_AXIS(ihfft, ComplexArray, from_real, true)
#undef TEXELATE_ANY_AXES
#undef TEXELATE_ONE_AXIS

/// The frequencies of the results of fft, or with `half` of rfft, for n samples that are d apart.
AnyArray frequencies(const Context& gpu, std::int64_t n, double d, bool half, DType dtype);
template <Element T = float> Array<T> fftfreq(const Context& gpu, Index n, double d = 1) {
    return Array<T>(frequencies(gpu, n.value, d, false, dtype_of<T>));
}
template <Element T = float> Array<T> rfftfreq(const Context& gpu, Index n, double d = 1) {
    return Array<T>(frequencies(gpu, n.value, d, true, dtype_of<T>));
}

/// The spectrum with frequency 0 moved to the middle of the axes, or back.
AnyArray shifted(const AnyArray& x, const Axes& axes, bool back);
template <Element T> Array<T> fftshift(const Array<T>& x, const Axes& axes = {}) {
    return Array<T>(shifted(x, axes, false));
}
template <Element T> Array<T> ifftshift(const Array<T>& x, const Axes& axes = {}) {
    return Array<T>(shifted(x, axes, true));
}

/// The least length from `target` on that is among the quickest to transform.
std::int64_t next_fast_len(std::int64_t target);

} // namespace tx::fft
