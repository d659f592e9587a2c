// Fourier transforms, signals, images and statistics.
#include "bindings.hpp"

#include <texelate/fft.hpp>
#include <texelate/image.hpp>
#include <texelate/ndimage.hpp>
#include <texelate/signal.hpp>
#include <texelate/stats.hpp>

namespace tx::python {
namespace {

using Given = const AnyArray&;
using Maybe = const std::optional<AnyArray>&;
using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Output = std::optional<DType>;

AnyArray or_none(Maybe x) { return x.value_or(AnyArray()); }

// Python has checked the names of these choices, and gives their numbers.

void bind_fft(nb::module_& module) {
    def(module, "fft",
        [](std::string_view name, int form, bool backward, Given x, const std::optional<Shape>& s,
           const std::optional<Shape>& axes, int norm) {
            return fft::transform(name, fft::Form{form}, backward, x, {s, axes, fft::Norm{norm}});
        });
    def(module, "frequencies", &fft::frequencies);
    def(module, "shifted", &fft::shifted);
    module.def("next_fast_len", &fft::next_fast_len);
}

void bind_signal(nb::module_& module) {
    def(module, "convolve", [](Given a, Given b, bool correlates, int mode, int method) {
        const signal::Options options{signal::Mode{mode}, signal::Method{method}};
        return correlates ? signal::correlate(a, b, options) : signal::convolve(a, b, options);
    });
    def(module, "convolve2d", [](Given a, Given b, int mode, int boundary, double fillvalue) {
        return signal::convolve2d(a, b, {signal::Mode{mode}, signal::Boundary{boundary}, fillvalue});
    });
    def(module, "fftconvolve", [](Given a, Given b, int mode, const Axes& axes) {
        return signal::fftconvolve(a, b, {signal::Mode{mode}, axes});
    });
    def(module, "lfilter", [](const Reals& b, const Reals& a, Given x, int axis, Maybe zi) {
        const auto filtered = signal::lfilter(b, a, x, axis, or_none(zi));
        return std::pair(filtered.y, filtered.zf);
    });
}

void bind_ndimage(nb::module_& module) {
    using namespace ndimage;
    nb::class_<FilterOptions>(module, "FilterOptions")
        .def("__init__", [](FilterOptions* self, const std::vector<std::string>& names, double cval,
                            const Integers& origin, const Axes& axes, Output output) {
            std::vector<Mode> modes(names.size());
            std::ranges::transform(names, modes.begin(), parse_mode);
            new (self) FilterOptions{modes, cval, origin, axes, output};
        });
    def(module, "filter_weighted", [](Given x, Given weights, bool convolves, const FilterOptions& options) {
        return convolves ? convolve(x, weights, options) : correlate(x, weights, options);
    });
    def(module, "gaussian_filter",
        [](Given x, const Reals& sigma, const Integers& order, double truncate, const Integers& radius,
           const FilterOptions& o) {
            return gaussian_filter(x, sigma, {order, o.mode, o.cval, truncate, radius, o.axes, o.output});
        });
    def(module, "uniform_filter",
        [](Given x, const Integers& size, const FilterOptions& o) { return uniform_filter(x, size, o); });
    def(module, "sobel", [](Given x, int axis, const FilterOptions& o) { return sobel(x, axis, o); });
    def(module, "filter_ranked",
        [](std::string_view name, Given x, const std::optional<Integers>& size, Maybe footprint, Maybe structure,
           const FilterOptions& o) {
            const Window window{size, or_none(footprint), or_none(structure)};
            return name == "median_filter"  ? median_filter(x, window, o)
                   : name == "grey_erosion" ? grey_erosion(x, window, o)
                                            : grey_dilation(x, window, o);
        });

    nb::class_<ResampleOptions>(module, "ResampleOptions")
        .def("__init__",
             [](ResampleOptions* self, int order, std::string_view mode, double cval, bool prefilter, Output output) {
                 new (self) ResampleOptions{order, parse_mode(mode), cval, prefilter, output};
             });
    def(module, "map_coordinates",
        [](Given x, Given places, const ResampleOptions& o) { return map_coordinates(x, places, o); });
    def(module, "affine_transform",
        [](Given x, const std::vector<Reals>& matrix, const Reals& offset, const std::optional<Shape>& shape,
           const ResampleOptions& o) {
            return affine_transform(x, {matrix, offset, shape}, o);
        });
    def(module, "rotate", [](Given x, double degrees, const Axes& axes, bool reshape, const ResampleOptions& o) {
        return rotate(x, {degrees, axes, reshape}, o);
    });
    def(module, "zoom", [](Given x, const Reals& factors, bool grid_mode, const ResampleOptions& o) {
        return zoom(x, {factors, grid_mode}, o);
    });
    def(module, "label", [](Given x, Maybe structure) {
        const Labels found = label(x, or_none(structure));
        return std::pair(found.labels, found.count);
    });
}

void bind_image(nb::module_& module) {
    def(module, "imread", &image::imread);
    def(module, "imsave", &image::imsave);
    def(module, "rgb2gray", [](Given x) { return image::rgb2gray(x); });
    def(module, "equalize_hist",
        [](Given x, std::int64_t bins, Maybe mask) { return image::equalize_hist(x, bins, or_none(mask)); });
}

void bind_stats(nb::module_& module) {
    def(module, "quantile",
        [](Given x, const Reals& q, const Axes& axes, bool keepdims, bool skip_nan, std::string_view method) {
            return dynamic::quantile(x, q, {axes, keepdims, skip_nan, parse_quantile_method(method)});
        });
    def(module, "average", [](Given x, Given weights, const Axes& axes, bool keepdims) {
        return dynamic::average(x, weights, {axes, keepdims});
    });
    def(module, "cov", [](Given m, Maybe y, bool rowvar, double ddof, Maybe fweights, Maybe aweights, bool correlates) {
        const CovarianceOptions options{or_none(y), rowvar, ddof, or_none(fweights), or_none(aweights)};
        return correlates ? dynamic::corrcoef(m, options) : dynamic::cov(m, options);
    });
    def(module, "interp",
        [](Given x, Given xp, Given fp, const std::optional<Number>& left, const std::optional<Number>& right,
           std::optional<double> period) {
            return dynamic::interp(x, xp, fp, {left, right, period});
        });
    def(module, "histogram_edges", [](Given x, std::int64_t bins, std::optional<std::pair<double, double>> range) {
        return histogram_edges(x, bins, range);
    });
    def(module, "histogram2d", [](Given x, Given y, Given x_edges, Given y_edges, Maybe weights, bool density) {
        return histogram2d(x, y, x_edges, y_edges, {or_none(weights), density});
    });
    def(module, "random_permutation", [](const Context& gpu, std::int64_t count, std::uint64_t seed) {
        return random_permutation(gpu, count, seed);
    });
    def(module, "random_integers", &dynamic::random_integers);
    def(module, "k_nearest",
        [](const Array<float>& queries, const Array<float>& points, std::int64_t k, std::string_view metric) {
            return k_nearest(queries, points, k, som::parse<Metric>(metric));
        });
}

} // namespace

void bind_libraries(nb::module_& module) {
    bind_fft(module);
    bind_signal(module);
    bind_ndimage(module);
    bind_image(module);
    bind_stats(module);
}

} // namespace tx::python
