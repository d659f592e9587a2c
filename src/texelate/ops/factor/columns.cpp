// The passes of shaders/factor/columns.comp.glsl.
#include <texelate/ops/factor/factor.hpp>

#include <texelate/array/internal.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/ops/matmul/passes.hpp>

namespace tx::factor {
namespace {

constexpr std::int64_t texels_of_a_thread = 8;
constexpr std::int64_t most_width = 64;

AnyArray by_columns(const AnyArray& a) { return detail::pad_rows(Array<float>(dynamic::transpose(a, {0, 2, 1}))); }

AnyArray by_rows(const AnyArray& columns, std::int64_t rows) {
    return dynamic::transpose(dynamic::slice(columns, {{}, {}, {0, rows}}), {0, 2, 1});
}

/// Matrices by columns, and the notes of a method that has them.
struct Work {
    AnyArray columns;
    AnyArray notes{};

    std::int64_t texels() const { return columns.shape()[2] / 4; }
    std::int64_t parts() const { return ceil_div(texels(), texels_of_a_thread); }
    /// A short matrix takes a small work group, of which many run at once.
    std::int64_t threads() const { return 4 * texels() <= quick_rows ? 128 : 1024; }
    /// The sums of qr.comp.glsl need eight threads for each column.
    std::int64_t width() const {
        return std::min({threads() / std::max<std::int64_t>(parts(), 8), most_width, columns.shape()[1]});
    }
};

/// What one pass does: the steps that it takes from finished columns, and the columns that it may finish itself.
struct Steps {
    Range taken;
    bool backwards = false;
    std::int64_t done = 0;
    std::int64_t in_all = 0;
};

Work pass(std::string_view shader, const Work& work, const AnyArray& finished, const Steps& steps) {
    const Shape& shape = work.columns.shape();
    plan::LaunchBuilder kernel(shader, shape.size());
    kernel.define(concat("THREADS ", work.threads())).stored("held", work.columns.node(), plan::Access::texels);
    kernel.stored("finished", finished.node(), plan::Access::texels).uniform("sources", finished.shape()[1]);
    kernel.uniform("texels", work.texels()).uniform("columns", shape[1]);
    kernel.uniform("width", work.width()).uniform("parts", work.parts());
    kernel.uniform("first", steps.taken.first).uniform("last", steps.taken.first + steps.taken.count);
    kernel.uniform("backwards", steps.backwards).uniform("done", steps.done).uniform("steps", steps.in_all);
    kernel.launch.groups = shape[0] * ceil_div(shape[1], work.width());
    kernel.launch.work = 8 * shape.size() * (steps.taken.count + 1); // A step is mostly barriers.
    const bool notes = work.notes.has_value();
    if (notes)
        kernel.stored("notes", work.notes.node(), plan::Access::both).launch.sizes = {shape.size(), work.notes.size()};
    const plan::Nodes results = kernel.outputs(std::vector(1 + notes, DType::float32)).build();
    return {detail::beside(finished, results[0], shape),
            notes && steps.in_all > 0 ? detail::beside(finished, results[1], work.notes.shape()) : work.notes};
}

/// Finishes one work group's columns in each pass.
Work factored(std::string_view shader, Work work, std::int64_t rows, const Poll& poll) {
    const std::int64_t columns = work.columns.shape()[1], steps = std::min(rows, columns), width = work.width();
    for (std::int64_t done = 0; done < std::min(columns, steps + width); done += width) {
        const std::int64_t first = std::max<std::int64_t>(done - width, 0);
        work = pass(shader, work, work.columns, {{first, std::min(done, steps) - first}, false, done, steps});
        if (done / width % 8 != 0) continue;
        dynamic::evaluate({work.columns});
        poll(work.columns);
    }
    return work;
}

/// Takes the first steps of finished columns from other matrices.
AnyArray applied(std::string_view shader, const Work& finished, std::int64_t steps, bool backwards, const AnyArray& c,
                 const Poll& poll) {
    // The loops within a step count against the driver's cap too.
    std::vector<Range> ranges = plan::tiles(steps, detail::target_of(c).limits.loop_iterations / 64);
    if (backwards) std::ranges::reverse(ranges);
    Work work{by_columns(c), finished.notes};
    for (const Range& range : ranges) {
        work = pass(shader, work, finished.columns, {range, backwards});
        dynamic::evaluate({work.columns});
        poll(work.columns);
    }
    return by_rows(work.columns, c.shape()[1]);
}

/// 0, 1 and so on for each matrix, padded as a column is.
AnyArray row_numbers(const AnyArray& a) {
    const std::int64_t length = round_up(a.shape()[1], 4);
    return dynamic::broadcast_to(dynamic::astype(arange(a.context(), length), DType::float32), {a.shape()[0], length});
}

} // namespace

bool takes(const AnyArray& like, const Shape& shape) {
    const plan::Target& target = detail::target_of(like);
    // A work group for each of very many tiny matrices would take longer than the general way does.
    return target.compute && like.dtype() == DType::float32 && shape.size() > 0 && shape[1] <= most_rows &&
           shape.with(1, round_up(shape[1], 4)).size() <= target.page() && (shape[1] > 8 || shape[0] <= 1024);
}

AnyArray cholesky(const AnyArray& a, const Poll& poll) {
    return by_rows(factored("factor/cholesky.comp.glsl", {by_columns(a)}, a.shape()[1], poll).columns, a.shape()[1]);
}

Eliminated eliminate(const AnyArray& a, const Poll& poll) {
    const std::int64_t rows = a.shape()[1];
    const Work work = factored("factor/lu.comp.glsl", {by_columns(a), row_numbers(a)}, rows, poll);
    const AnyArray order = dynamic::astype(dynamic::slice(work.notes, {{}, {0, rows}}), DType::int32);
    const AnyArray factors =
        dynamic::take_along_axis(by_rows(work.columns, rows), dynamic::expand_dims(order, 2), 1, Bounds::clip);
    dynamic::evaluate({order, factors});
    return {order, factors};
}

AnyArray substitute(const AnyArray& l, const AnyArray& b, const Poll& poll) {
    return applied("factor/substitute.comp.glsl", {by_columns(l)}, l.shape()[1], false, b, poll);
}

Reflections::Reflections(const AnyArray& a, Poll poll) : shape_(a.shape()), poll_(std::move(poll)) {
    const Work work = factored("factor/qr.comp.glsl", {by_columns(a), row_numbers(a)}, shape_[1], poll_);
    columns_ = work.columns, taus_ = work.notes;
}

AnyArray Reflections::packed() const { return by_rows(columns_, shape_[1]); }

AnyArray Reflections::times(const AnyArray& c) const {
    return applied("factor/qr.comp.glsl", {columns_, taus_}, std::min(shape_[1], shape_[2]), true, c, poll_);
}

} // namespace tx::factor
