#include <texelate/array/compile.hpp>

#include <texelate/array/internal.hpp>

#include <deque>

namespace tx::detail {

/// All that a trace can know of an argument or a result.
struct TracedKind {
    DType dtype;
    Shape shape;
    bool number;
    bool operator==(const TracedKind&) const = default;
};

struct Trace {
    std::weak_ptr<runtime::Engine> engine;
    std::vector<TracedKind> arguments;
    std::vector<TracedKind> results;
    int form;
    plan::Recording recording;
};

} // namespace tx::detail

namespace tx::dynamic {
namespace {

using detail::Trace;
using detail::TracedKind;

std::vector<TracedKind> kinds_of(const std::vector<AnyArray>& arrays) {
    std::vector<TracedKind> kinds;
    kinds.reserve(arrays.size());
    for (const AnyArray& x : arrays) kinds.push_back({x.dtype(), x.shape(), detail::is_number(x)});
    return kinds;
}

AnyArray with_pages(const Context& gpu, const TracedKind& kind, plan::PageList pages) {
    const graph::NodePtr node = graph::make(graph::Upload{}, kind.dtype, kind.shape);
    node->pages = std::move(pages);
    return {gpu.engine(), node};
}

/// Calls the function with stand-ins: new numbers, and arrays whose pages have no textures.
Trace trace_with_stand_ins(const Context& gpu, const std::vector<TracedKind>& kinds,
                           const Compiled::Function& function) {
    const plan::Target& target = gpu.engine()->target();
    plan::Bindings bindings;
    std::vector<AnyArray> stand_ins;
    for (const TracedKind& kind : kinds) {
        if (kind.number) {
            stand_ins.emplace_back(gpu.engine(), graph::constant(0, kind.dtype, kind.shape, true));
            bindings.numbers.push_back(*stand_ins.back().node()->as<graph::Constant>());
            continue;
        }
        plan::PageList pages = target.new_pages(kind.dtype, kind.shape.size());
        bindings.pages.insert(bindings.pages.end(), pages.begin(), pages.end());
        stand_ins.push_back(with_pages(gpu, kind, std::move(pages)));
    }
    Compiled::Results results;
    plan::Recording recording = gpu.engine()->record(bindings, [&] {
        results = function(stand_ins);
        plan::Nodes nodes;
        for (const AnyArray& x : results.arrays) {
            if (x.engine() && x.engine() != gpu.engine())
                throw ContextError("compile: a result belongs to another context than the arguments");
            nodes.push_back(x.node());
        }
        return nodes;
    });
    return {gpu.engine(), kinds, kinds_of(results.arrays), results.form, std::move(recording)};
}

} // namespace

struct Compiled::Traces {
    std::shared_ptr<const Trace> find(const Context& gpu, const std::vector<TracedKind>& kinds) {
        const std::lock_guard lock(mutex);
        for (const auto& trace : newest_first)
            if (trace->arguments == kinds && trace->engine.lock() == gpu.engine()) return trace;
        return nullptr;
    }

    std::shared_ptr<const Trace> keep(Trace trace) {
        constexpr std::size_t most = 256;
        const std::lock_guard lock(mutex);
        if (newest_first.size() == most) newest_first.pop_back();
        return newest_first.emplace_front(std::make_shared<const Trace>(std::move(trace)));
    }

    std::mutex mutex;
    std::deque<std::shared_ptr<const Trace>> newest_first;
};

Compiled::Compiled() : traces_(std::make_shared<Traces>()) {}

Compiled::Results Compiled::operator()(const std::optional<Context>& given, const std::vector<AnyArray>& passed,
                                       const Function& function) const {
    const std::vector<AnyArray> arguments = detail::in_arrays_precision(passed);
    const auto shared = detail::common_engine("compile", arguments);
    if (!shared && !given) throw ArgumentError("compile: no argument is an array, so pass a Context to compile");
    const Context gpu = shared ? Context(shared) : *given;
    runtime::Engine& engine = *gpu.engine();
    std::optional<Results> results;
    const auto replay = [&](bool may_trace) {
        const std::vector<TracedKind> kinds = kinds_of(arguments);
        plan::Bindings bindings;
        plan::Nodes arrays;
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            const graph::NodePtr& node = arguments[i].node();
            kinds[i].number ? bindings.numbers.push_back(*node->as<graph::Constant>()) : arrays.push_back(node);
        }
        for (const plan::PageList& pages : engine.evaluate(arrays))
            bindings.pages.insert(bindings.pages.end(), pages.begin(), pages.end());
        std::shared_ptr<const Trace> trace = traces_->find(gpu, kinds);
        if (!trace && !may_trace) return;
        if (!trace) trace = traces_->keep(trace_with_stand_ins(gpu, kinds, function));

        std::vector<plan::PageList> pages = engine.run(trace->recording.with(bindings));
        results = Results{{}, trace->form};
        for (std::size_t i = 0; i < pages.size(); ++i)
            results->arrays.push_back(with_pages(gpu, trace->results[i], std::move(pages[i])));
    };
    engine.as_one_call([&] {
        if (!engine.recording()) replay(false);
    });
    if (results) return std::move(*results);

    const Context::Scope scope(gpu); // The user's function must run on the user's thread.
    if (engine.recording()) {        // Within another compiled function, this one is simply part of it.
        std::vector<AnyArray> placed;
        for (const AnyArray& x : arguments) placed.emplace_back(gpu.engine(), x.node());
        return function(placed);
    }
    replay(true);
    return std::move(results).value();
}

} // namespace tx::dynamic
