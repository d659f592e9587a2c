#include <texelate/compile/fuse.hpp>

#include <texelate/compile/views.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <tuple>

namespace tx::plan {
namespace {

using Kind = Instruction::Kind;

class Fuser {
public:
    /// It shares the pass's samplers from `first_sampler` on.
    Fuser(const Target& target, const PagesOf& pages_of, Pass& pass, std::ptrdiff_t first_sampler)
        : target_(target), pages_of_(pages_of), pass_(pass), first_sampler_(first_sampler) {}

    Program run(const graph::Node& x, std::int64_t page, Span span) {
        // Lines are written depth first, so the result's is the last.
        value(x, {add({Kind::index, DType::uint32, span}), page});
        return std::move(program_);
    }

private:
    /// Where a node is read: at the index that a line holds, within one of the node's pages.
    struct Place {
        int index;
        std::int64_t page;
        bool operator==(const Place&) const = default;
    };
    struct Seen {
        const graph::Node* node;
        Place place;
        int line;
    };

    /// A view that steps along its input's rows. Its index is that of the line `anchor`, plus `distance`.
    struct Slice {
        const graph::Node* node;
        Place place;
        int line;
        int anchor;
        std::int64_t distance;
    };

    int add(Instruction line) {
        program_.push_back(std::move(line));
        return static_cast<int>(program_.size()) - 1;
    }

    int argument(std::int64_t x, std::int64_t y = 0, std::int64_t z = 0, std::int64_t w = 0) {
        auto word = [](std::int64_t number) { return static_cast<std::uint32_t>(number); };
        pass_.arguments.push_back({word(x), word(y), word(z), word(w)});
        return static_cast<int>(pass_.arguments.size()) - 1;
    }

    int value(const graph::Node& x, Place place) {
        for (const Seen& seen : seen_)
            if (seen.node == &x && seen.place == place) return seen.line;
        const int line = compute(x, place);
        seen_.push_back({&x, place, line});
        return line;
    }

    int compute(const graph::Node& x, Place place) {
        const Span span = program_[place.index].span;
        const std::int64_t first = place.page * target_.page();
        if (const auto* constant = x.as<graph::Constant>()) {
            const auto [a, b, c, d] = constant->words;
            pass_.numbers.push_back({argument(a, b, c, d), *constant});
            return add({Kind::constant, x.dtype, Span::one, {}, pass_.numbers.back().argument});
        }
        if (const auto* pages = pages_of_(x))
            return detail::is_wide(x.dtype) ? fetch_planes(x.dtype, *pages, place) : fetch((*pages)[place.page], place);
        if (const auto* parameter = x.as<graph::Parameter>())
            return add({Kind::parameter, x.dtype, Span::one, {}, parameter->number});
        if (const auto* position = x.as<graph::Position>()) {
            if (position->high) return add({Kind::constant, x.dtype, Span::one, {}, argument(first >> 32)});
            return add({Kind::position, x.dtype, span, {place.index}, argument(first)});
        }
        if (const auto* host = x.as<graph::HostTexture>()) {
            pass_.samplers.push_back({nullptr, *host, argument(first, host->width, host->channels / 2, x.size - 1)});
            const int sampler = static_cast<int>(pass_.samplers.size()) - 1;
            return add({Kind::host_fetch, x.dtype, span, {place.index}, pass_.samplers.back().argument, sampler});
        }
        if (const auto* page = x.as<graph::PageOf>()) return value(*x.inputs[0], {place.index, page->number});
        if (const auto* view = x.as<graph::View>()) return value(*x.inputs[0], {view_index(x, *view, place), 0});
        const auto* call = x.as<graph::Call>();
        if (!call) return value(*x.inputs[0], place);
        Instruction line{Kind::call, x.dtype, Span::one, {}, 0, 0, *call};
        for (const NodePtr& input : x.inputs) {
            line.operands.push_back(value(*input, place));
            if (program_[line.operands.back()].span != Span::one) line.span = Span::lanes;
        }
        return add(std::move(line));
    }

    int fetch(const kernel::PagePtr& page, Place place) {
        auto& samplers = pass_.samplers;
        auto found = std::ranges::find(samplers.begin() + first_sampler_, samplers.end(), page, &Sampler::page);
        if (found == samplers.end()) {
            found = samplers.insert(found, {page, {}, static_cast<int>(pass_.arguments.size())});
            pass_.arguments.push_back(layout_of(*page));
        }
        Instruction line{page->picture ? Kind::picture_fetch : Kind::fetch,
                         page->dtype,
                         program_[place.index].span,
                         {place.index},
                         found->argument,
                         static_cast<int>(found - samplers.begin())};
        const auto slice = std::ranges::find(slices_, place.index, &Slice::line);
        if (slice != slices_.end() && !page->picture && line.span != Span::texel) {
            line.operands = {slice->anchor};
            line.beside = static_cast<int>(slice->distance);
        }
        return add(std::move(line));
    }

    int fetch_planes(DType dtype, const PageList& pages, Place place) {
        Instruction line{Kind::call, dtype, Span::lanes, {}, 0, 0, graph::joining(dtype)};
        if (program_[place.index].span == Span::one) line.span = Span::one;
        for (const kernel::PagePtr& plane : planes_of(pages, dtype, place.page))
            line.operands.push_back(fetch(plane, place));
        return add(std::move(line));
    }

    /// Whether two views of one input are read at one place, and differ only in their offsets.
    static bool parallel(const Slice& slice, const graph::Node& x, Place place) {
        return slice.place == place && slice.node->inputs == x.inputs &&
               slice.node->as<graph::View>()->axes == x.as<graph::View>()->axes;
    }

    static std::int64_t apart(const Slice& slice, const graph::Node& x) {
        return x.as<graph::View>()->offset - slice.node->as<graph::View>()->offset;
    }

    /// Ties a view to an earlier one that lies at most a texel to its side, as the terms of a stencil do.
    int anchored(const graph::Node& x, Place place, int line) {
        Slice slice{&x, place, line, line, 0};
        for (const Slice& other : slices_)
            if (parallel(other, x, place) && std::abs(apart(other, x)) <= 4)
                slice.anchor = other.anchor, slice.distance = other.distance + apart(other, x);
        slices_.push_back(slice);
        return line;
    }

    /// What four elements of a view become in its input.
    static Span view_span(const graph::View& view, Span span, bool picks_differ, bool large) {
        if (picks_differ) return Span::lanes;
        if (span == Span::one || view.axes.empty()) return Span::one;
        if (span == Span::broken_one) return span;
        const auto& [length, stride] = view.axes.back();
        if (stride != 0 && stride != 1) return Span::lanes;
        if (span != Span::texel && span != Span::run) return view.axes.size() == 1 && stride == 1 ? span : Span::lanes;
        if (view.axes.size() > 1 && (span == Span::run || length % 4 != 0))
            return !large || length < 32 ? Span::lanes : stride == 0 ? Span::broken_one : Span::broken_run;
        if (stride == 0) return Span::one;
        const bool aligned = span == Span::texel && !view.overhangs && view.offset % 4 == 0 &&
                             view.pick.stride % 4 == 0 &&
                             std::all_of(view.axes.begin(), view.axes.end() - 1,
                                         [](const graph::View::Axis& axis) { return axis.stride % 4 == 0; });
        return aligned ? Span::texel : Span::run;
    }

    /// Its uniforms are (offset, outermost stride, pick stride), and then an axis and a stride for each inner axis.
    int view_index(const graph::Node& x, const graph::View& view, Place place) {
        // An earlier view has done the divisions, and this one's indices are its plus a number.
        for (const Slice& other : slices_)
            if (parallel(other, x, place) && program_[other.line].span == Span::broken_run)
                return anchored(
                    x, place,
                    add({Kind::position, DType::uint32, Span::broken_run, {other.line}, argument(apart(other, x))}));
        std::vector<int> operands{place.index};
        if (x.inputs.size() > 1) operands.push_back(value(*x.inputs[1], place));
        const bool picks_differ = operands.size() > 1 && program_[operands[1]].span != Span::one;
        const auto origin = coordinates(view, place.page * target_.page());
        const std::int64_t stride = view.axes.empty() ? 0 : view.axes[0].stride;
        const int first =
            argument(view.offset + (view.axes.empty() ? 0 : origin[0] * stride), stride, view.pick.stride);
        int inner_axes = 0;
        for (std::size_t i = view.axes.size(); i-- > 1; ++inner_axes) {
            pass_.arguments.push_back(view_axis(view.axes[i], origin[i]));
            argument(view.axes[i].stride);
        }
        const bool large = is_large(target_, x.size);
        const Span span = view_span(view, program_[place.index].span, picks_differ, large);
        const int line = add({Kind::view, DType::uint32, span, std::move(operands), first, inner_axes});
        const bool steps = span == Span::texel || span == Span::run || span == Span::broken_run;
        return large && steps && x.inputs.size() == 1 ? anchored(x, place, line) : line;
    }

    const Target& target_;
    const PagesOf& pages_of_;
    Pass& pass_;
    std::ptrdiff_t first_sampler_;
    Program program_;
    std::vector<Seen> seen_;
    std::vector<Slice> slices_;
};

/// One of the users' snippets in a shader that has a loop, or null.
kernel::Shared<kernel::Snippet> looping_snippet(const Shader& shader) {
    if (const auto& body = shader.form->body; body && body->snippet->loops) return body->snippet;
    for (const auto& reducer : shader.form->reducers)
        if (reducer->snippet && reducer->snippet->loops) return reducer->snippet;
    for (const auto* programs : {&shader.functions, &shader.elements, &shader.texels})
        for (const Program& program : *programs)
            for (const Instruction& line : program)
                if (line.call.snippet && line.call.snippet->loops) return line.call.snippet;
    return {};
}

/// llvmpipe deals a draw out to its cores in squares of 64 texels, and runs two rows of four texels as one. So a page
/// that takes long is made narrow: it has more squares, and those that run together are neighbours in the array.
void spread_over_cores(kernel::Page& page, const kernel::Launch& launch, const Limits& limits) {
    const std::int64_t least = std::max<std::int64_t>(ceil_div(page.texels(), limits.texture_side), 4);
    // These have squares enough. A large map would take twice as long, and a product reuses what a square has read.
    if (least > 16 || (launch.width > 0 && page.width >= 128 && launch.reducers.empty())) return;
    page.width = static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(least)));
    page.rows = static_cast<int>(ceil_div(page.texels(), page.width));
}

bool uses_doubles(const Shader& shader) {
    for (const auto* programs : {&shader.functions, &shader.elements, &shader.texels})
        for (const Program& program : *programs)
            if (std::ranges::any_of(program, detail::has_doubles, &Instruction::dtype)) return true;
    return std::ranges::any_of(shader.form->outputs, detail::has_doubles);
}

kernel::PagePtr new_picture(DType dtype, std::int64_t elements, std::int64_t width) {
    return std::make_shared<kernel::Page>(kernel::Page{traits(dtype).plane, elements, static_cast<int>(width),
                                                       static_cast<int>(elements / width), false, true});
}

std::size_t hash_of(const Shader& shader) {
    std::size_t hash = mixed(shader.form->file.size(), shader.form->reducers.size());
    for (const auto* programs : {&shader.elements, &shader.texels})
        for (const Program& program : *programs)
            for (const Instruction& line : program)
                hash = mixed(hash, std::hash<std::string_view>{}(line.call.name) + static_cast<int>(line.kind) +
                                       16 * static_cast<std::size_t>(line.dtype));
    return hash;
}

} // namespace

std::pair<DType, bool> Shader::image_format(std::size_t sampler) const {
    const DType dtype = samplers[sampler].value_or(DType::float32);
    return {dtype == DType::boolean ? DType::uint32 : dtype, (pictures >> sampler & 1) != 0};
}

unsigned Shader::image_unit(std::size_t sampler) const {
    const auto key = [&](std::size_t i) { return std::pair(image_format(i), i); };
    unsigned before = 0;
    for (std::size_t i = 0; i < samplers.size(); ++i) before += key(i) < key(sampler);
    return before;
}

Argument layout_of(const kernel::Page& page) {
    if (page.picture) return axis_words(page.width, page.elements - 1);
    const auto width = static_cast<std::uint32_t>(page.width);
    return {width - 1, static_cast<std::uint32_t>(std::countr_zero(width)),
            static_cast<std::uint32_t>(page.texels() - 1), 0};
}

Pass make_pass(const Target& target, const PagesOf& pages_of, const graph::LaunchPtr& launch, const Nodes& inputs,
               std::int64_t page, std::int64_t size) {
    using kernel::Access;
    Pass pass{launch};
    Shader shader{{launch}, target.compute && !launch->draws, launch->groups > 0};
    // If nothing is fused, each input has its own sampler, so the program is the same when two are one array.
    bool apart = true;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        apart &= launch->inputs[i].stored || inputs[i]->as<graph::Constant>();
    std::ptrdiff_t first_sampler = 0;
    const auto program = [&](const NodePtr& x, Span span) {
        return x ? Fuser(target, pages_of, pass, first_sampler).run(*x, page, span) : Program{};
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (apart) first_sampler = std::ssize(pass.samplers);
        const Access access = launch->inputs[i].access;
        const bool single = access == Access::elements || access == Access::picture;
        shader.elements.push_back(program(single || access == Access::both ? inputs[i] : nullptr, Span::one));
        shader.texels.push_back(program(single ? nullptr : inputs[i], Span::texel));
        // Each element is computed once at least, and a line of a program counts as 32 multiply-adds.
        const auto lines = std::max(std::ssize(shader.elements[i]), std::ssize(shader.texels[i]));
        pass.work += 32 * lines * std::clamp(inputs[i]->size, size, target.page());
    }
    for (const auto& reducer : launch->reducers) shader.functions.push_back(program(reducer->function, Span::one));
    shader.functions.push_back(program(launch->function, Span::one));
    for (const Sampler& sampler : pass.samplers) {
        if (sampler.page && sampler.page->picture) shader.pictures |= 1u << shader.samplers.size();
        shader.samplers.push_back(sampler.page ? std::optional(sampler.page->dtype) : std::nullopt);
    }
    pass.work = std::max(pass.work, launch->work);
    shader.arguments = pass.arguments.size();
    if (target.caps_loops) shader.watched = looping_snippet(shader);
    if (target.caps_loops) shader.reader = Shader::Reader::texture_lod; // Both are traits of llvmpipe.
    if (target.loads_images && !shader.compute && pass.work >= target.limits.large_work >> 10)
        shader.reader = Shader::Reader::image_load;
    shader.doubles = uses_doubles(shader);
    shader.hash = hash_of(shader);
    pass.shader = kernel::share(std::move(shader));
    for (DType dtype : launch->outputs)
        for (int plane = 0; plane < traits(dtype).planes; ++plane)
            pass.outputs.push_back(launch->pictures ? new_picture(dtype, size, launch->width)
                                                    : target.new_page(dtype, size, launch->width));
    if (target.caps_loops && !pass.shader->compute && !launch->pictures && pass.work >= 1 << 22)
        for (const kernel::PagePtr& output : pass.outputs) spread_over_cores(*output, *launch, target.limits);
    for (std::size_t i = 0; i < launch->sizes.size(); ++i) {
        kernel::Page& output = *pass.outputs[i];
        output.elements = launch->sizes[i];
        output.rows = static_cast<int>(ceil_div(output.texels(), output.width));
    }
    pass.rows = {0, pass.outputs[0]->rows};
    // A GPU for games runs doubles at a 64th of the speed of floats.
    if (pass.shader->doubles) pass.work *= 64;
    return pass;
}

} // namespace tx::plan
