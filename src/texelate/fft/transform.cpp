// numpy's arguments, and real transforms as complex ones.
#include <texelate/fft.hpp>

#include <texelate/core/text.hpp>
#include <texelate/fft/lines.hpp>

#include <bit>

namespace tx::fft {
namespace {

/// One transform: its axis, and the length of the signal.
struct Job {
    int axis;
    std::int64_t length;
};

std::vector<Job> jobs_for(std::string_view name, Form form, const Shape& shape, const AxesOptions& options) {
    const int count = options.axes ? options.axes->rank() : options.s ? options.s->rank() : shape.rank();
    if (options.s && options.s->rank() != count)
        throw ShapeError(concat(name, ": s is ", *options.s, ", but there are ", count, " axes to transform"));
    if (count == 0 && form != Form::complex) throw ShapeError(concat(name, ": needs an axis to transform"));
    std::vector<Job> jobs;
    for (int i = 0; i < count; ++i) {
        const int axis = resolve_axis(name, options.axes ? (*options.axes)[i] : i - count, shape.rank());
        std::int64_t length = form == Form::to_real && i == count - 1 ? 2 * (shape[axis] - 1) : shape[axis];
        // Only the functions of several axes have -1.
        if (options.s) length = (*options.s)[i] == -1 && !name.ends_with("fft") ? shape[axis] : (*options.s)[i];
        if (length < 1) throw ArgumentError(concat(name, ": cannot transform ", length, " points along axis ", axis));
        if (length > longest)
            throw LimitError(concat(name, ": ", length, " points are more than the limit of ", longest));
        jobs.push_back({axis, length});
    }
    return jobs;
}

/// The places along an axis, in a shape that broadcasts against x.
AnyArray places_along(const AnyArray& x, int axis) {
    std::vector<std::int64_t> lengths(x.rank() - axis, 1);
    lengths[0] = x.shape()[axis];
    return reshape(numbers(x, lengths[0]), lengths);
}

/// The first half of a real signal's spectrum. Its ends are their own mirror images, so they are real.
AnyArray first_half(const AnyArray& spectrum, const Job& job) {
    const AnyArray half = resized(spectrum, job.axis, job.length / 2 + 1), k = places_along(half, job.axis);
    return where(k == 0 || 2 * k == job.length, astype(real(half), half.dtype()), half);
}

AnyArray with_second_half(const AnyArray& half, const Job& job) {
    const std::int64_t last = (job.length - 1) / 2;
    return concatenate({half, conj(slice_along(half, job.axis, {last, 0, -1}))}, job.axis);
}

} // namespace

AnyArray transform(std::string_view name, Form form, bool backward, const AnyArray& x, const AxesOptions& options) {
    std::vector<Job> jobs = jobs_for(name, form, x.shape(), options);
    if (form == Form::from_real) expect_real(name, x);
    // The halved axis comes first on the way from real numbers, and last on the way back.
    if (form != Form::to_real) std::ranges::reverse(jobs);
    AnyArray y = astype(x, tx::detail::complex_type(x.dtype()));
    for (const Job& job : jobs) {
        const auto length = static_cast<double>(job.length);
        const bool divided = backward == (options.norm == Norm::backward);
        const double scale = 1 / (options.norm == Norm::ortho ? std::sqrt(length) : divided ? length : 1);
        const bool doubled = form == Form::to_real && &job == &jobs.back();
        y = doubled ? with_second_half(first_half(y, job), job) : resized(y, job.axis, job.length);
        y = reshape(transform_lines(around(y, job.axis), backward, scale), y.shape());
        if (form == Form::from_real && &job == &jobs.front()) y = first_half(y, job);
    }
    return form == Form::to_real ? real(y) : y;
}

AnyArray frequencies(const Context& gpu, std::int64_t n, double d, bool half, DType dtype) {
    const std::string_view name = half ? "rfftfreq" : "fftfreq";
    if (n < 1 || n > longest) throw ArgumentError(concat(name, ": n must be from 1 to ", longest, ", not ", n));
    if (d == 0) throw ArgumentError(concat(name, ": the samples cannot be 0 apart"));
    if (traits(dtype).kind != TypeKind::real) throw TypeError(concat(name, ": frequencies cannot be ", dtype));
    const AnyArray k = arange(gpu, half ? n / 2 + 1 : n);
    return astype(half ? k : where(2 * k < n, k, k - n), dtype) * (1 / (static_cast<double>(n) * d));
}

AnyArray shifted(const AnyArray& x, const Axes& axes, bool back) {
    AnyArray y = x;
    for (const int axis : axes.resolve(back ? "ifftshift" : "fftshift", x.rank()))
        y = dynamic::roll(y, x.shape()[axis] / (back ? -2 : 2), axis);
    return y;
}

std::int64_t next_fast_len(std::int64_t target) {
    if (target < 0 || target > 2 * longest)
        throw ArgumentError(concat("next_fast_len: the target must be from 0 to ", 2 * longest, ", not ", target));
    if (target <= 6) return target;
    // Lengths that fill whole texels suit the compute back end.
    std::int64_t best = INT64_MAX;
    for (std::int64_t fives = 4; fives < 5 * target; fives *= 5)
        for (std::int64_t odd = fives; odd < 3 * target; odd *= 3)
            best = std::min<std::int64_t>(best, odd * std::bit_ceil(static_cast<std::uint64_t>(ceil_div(target, odd))));
    return best;
}

} // namespace tx::fft
