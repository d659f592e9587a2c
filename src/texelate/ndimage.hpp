// Filters, morphology, resampling and labelling, with scipy.ndimage's names, arguments, defaults and results. Arrays
// may have any number of axes. A result has the input's type; the forms for AnyArray take another as `output`.
// All but label() are lazy.
#pragma once

#include <texelate/array/creation.hpp>

namespace tx::ndimage {

/// What lies beyond an axis. To the left of a b c d, with k for `cval`:
enum class Mode {
    /// c b a
    reflect,
    /// k k k
    constant,
    /// a a a
    nearest,
    /// d c b
    mirror,
    /// b c d
    wrap,
    /// For filters these are `constant` and `wrap`. In resampling only these two interpolate across the ends.
    grid_constant,
    grid_wrap
};

/// The mode with scipy's name, such as "grid-wrap"; throws an ArgumentError for any other name.
Mode parse_mode(std::string_view name);

/// One value for all axes, or a list with one for each.
template <class T> struct PerAxis {
    PerAxis(T value) : values{value}, shared(true) {}
    PerAxis(std::initializer_list<T> list) : values(list) {}
    PerAxis(std::vector<T> list) : values(std::move(list)) {}

    std::vector<T> values;
    bool shared = false;
};

struct FilterOptions {
    PerAxis<Mode> mode = Mode::reflect;
    double cval = 0;
    /// Moves the window back, toward the start of an axis.
    PerAxis<std::int64_t> origin = 0;
    /// The axes that are filtered.
    Axes axes{};
    std::optional<DType> output{};
};

struct GaussianOptions {
    /// Which derivative of the Gaussian.
    PerAxis<std::int64_t> order = 0;
    PerAxis<Mode> mode = Mode::reflect;
    double cval = 0;
    /// Where the window ends, in standard deviations; or in elements, where `radius` is not -1.
    double truncate = 4;
    PerAxis<std::int64_t> radius = -1;
    Axes axes{};
    std::optional<DType> output{};
};

/// The window of a median, an erosion or a dilation: a box of some size, the non-zero elements of a footprint, or the
/// heights of a structure. Only the last two go together.
struct Window {
    std::optional<PerAxis<std::int64_t>> size{};
    AnyArray footprint{};
    AnyArray structure{};
};

struct ResampleOptions {
    /// 0 takes the nearest element, 1 interpolates linearly, and 3 with a cubic spline.
    int order = 3;
    Mode mode = Mode::constant;
    double cval = 0;
    /// Whether the spline passes through the elements. Otherwise they are its coefficients, which blurs.
    bool prefilter = true;
    std::optional<DType> output{};
};

/// A result's element at indices o is the input's at matrix * o + offset.
struct Affine {
    /// A row for each axis of the input, which may end with that axis's offset.
    std::vector<std::vector<double>> matrix;
    PerAxis<double> offset = 0.0;
    /// By default the input's.
    std::optional<Shape> output_shape{};
};

struct Rotation {
    double degrees;
    /// The plane that turns.
    Axes axes{1, 0};
    /// Whether the result grows to hold all of the input.
    bool reshape = true;
};

struct Zoom {
    PerAxis<double> factor;
    /// Whether the outer edges of the end elements line up, rather than their centres.
    bool grid_mode = false;
};

struct Labels {
    /// 0 for the background. The components count from 1, in the order of their first elements.
    Array<std::int32_t> labels;
    std::int64_t count;
};

/// The sums of the weights, conjugated, times the elements under them. A weight of 0 leaves its element out.
AnyArray correlate(const AnyArray& x, const AnyArray& weights, const FilterOptions& options = {});
/// The same with the weights reversed, and not conjugated.
AnyArray convolve(const AnyArray& x, const AnyArray& weights, const FilterOptions& options = {});
AnyArray gaussian_filter(const AnyArray& x, const PerAxis<double>& sigma, const GaussianOptions& options = {});
/// The mean of a box.
AnyArray uniform_filter(const AnyArray& x, const PerAxis<std::int64_t>& size = 3, const FilterOptions& options = {});
/// The difference along one axis, smoothed along the others.
AnyArray sobel(const AnyArray& x, int axis = -1, const FilterOptions& options = {});

/// Of an even number of elements, the upper of the middle two. In these three, a NaN in the window gives NaN.
AnyArray median_filter(const AnyArray& x, const Window& window, const FilterOptions& options = {});
AnyArray grey_erosion(const AnyArray& x, const Window& window, const FilterOptions& options = {});
AnyArray grey_dilation(const AnyArray& x, const Window& window, const FilterOptions& options = {});

/// The values at points whose coordinates lie along the first axis of `coordinates`. NaN gives `cval`.
AnyArray map_coordinates(const AnyArray& x, const AnyArray& coordinates, const ResampleOptions& options = {});
AnyArray affine_transform(const AnyArray& x, const Affine& affine, const ResampleOptions& options = {});
AnyArray rotate(const AnyArray& x, const Rotation& rotation, const ResampleOptions& options = {});
AnyArray zoom(const AnyArray& x, const Zoom& zooming, const ResampleOptions& options = {});

/// Numbers the connected components of the non-zero elements. The structure, of side 3 and symmetric, says which
/// neighbours touch: by default those that share a face. It waits for the GPU.
Labels label(const AnyArray& x, const AnyArray& structure = {});

// Each function gives a typed array for a typed one.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TEXELATE_TYPED(name, Argument, usual, Options)                                                                 \
    template <Element T> Array<T> name(const Array<T>& x, Argument argument usual, const Options& options = {}) {      \
        return Array<T>(name(static_cast<const AnyArray&>(x), argument, options));                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)
TEXELATE_TYPED(correlate, const AnyArray&, , FilterOptions)
TEXELATE_TYPED(convolve, const AnyArray&, , FilterOptions)
TEXELATE_TYPED(gaussian_filter, const PerAxis<double>&, , GaussianOptions)
TEXELATE_TYPED(uniform_filter, const PerAxis<std::int64_t>&, = 3, FilterOptions)
TEXELATE_TYPED(sobel, int, = -1, FilterOptions)
TEXELATE_TYPED(median_filter, const Window&, , FilterOptions)
TEXELATE_TYPED(grey_erosion, const Window&, , FilterOptions)
TEXELATE_TYPED(grey_dilation, const Window&, , FilterOptions)
TEXELATE_TYPED(map_coordinates, const AnyArray&, , ResampleOptions)
TEXELATE_TYPED(affine_transform, const Affine&, , ResampleOptions)
TEXELATE_TYPED(rotate, const Rotation&, , ResampleOptions)
TEXELATE_TYPED(zoom, const Zoom&, , ResampleOptions)
#undef TEXELATE_TYPED

} // namespace tx::ndimage
