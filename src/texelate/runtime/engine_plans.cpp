// How an engine plans passes, and runs or records them.
#include <texelate/compile/builder.hpp>
#include <texelate/compile/glsl/source.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/quirks.hpp>
#include <texelate/runtime/engine_parts.hpp>

#include <chrono>
#include <cstdio>

namespace tx::runtime {

/// The recording of a compiled function, while it is made.
struct Engine::Trace {
    Trace(Engine& owner, const plan::Bindings& given) : engine(owner), bindings(given) { engine.trace_ = this; }
    Trace(const Trace&) = delete;
    /// The nodes become lazy again, as the pages that they were given never get textures.
    ~Trace() {
        const std::lock_guard lock(engine.graph_mutex_);
        for (auto& [node, inputs] : changed) node->pages.clear(), node->inputs = std::move(inputs);
        engine.trace_ = nullptr;
    }

    Engine& engine;
    const plan::Bindings& bindings;
    plan::Plan plan;
    std::vector<std::pair<graph::NodePtr, plan::Nodes>> changed;
};

std::vector<plan::PageList> Engine::evaluate(const plan::Nodes& nodes) {
    return kept([&] {
        const Call call(*this);
        return run(planner_.plan(target_, nodes, counters_.plans));
    });
}

std::vector<plan::PageList> Engine::run(plan::Plan plan) {
    const Call call(*this);
    for (plan::Step& step : plan.steps) {
        for (plan::Pass& pass : step.passes) {
            if (pass.shader->doubles) expect_float64();
            if (varies(pass)) {
                trace_->plan.steps.push_back({nullptr, {std::move(pass)}, {}});
                continue;
            }
            const std::string_view file = pass.launch->file;
            profile_ ? run_timed(std::move(pass)) : parts_->executor.submit(std::move(pass));
            check(file, false);
        }
        // The node now stands for its pages. Dropping its inputs, and the step, frees whatever no later pass needs.
        if (step.node && !step.node->as<graph::HostTexture>()) {
            const auto recorded = [](const kernel::PagePtr& page) { return !page->texture; };
            if (trace_ && std::ranges::any_of(step.pages, recorded))
                trace_->changed.emplace_back(step.node, step.node->inputs);
            const std::lock_guard lock(graph_mutex_);
            step.node->pages = std::move(step.pages), step.node->inputs.clear(), step.node->backlog = 0;
        }
        step = {};
    }
    if (!Keeper::is_this_thread()) parts_->executor.flush(); // The keeper flushes unless a call follows at once.
    return std::move(plan.results);
}

bool Engine::varies(const plan::Pass& pass) const {
    bool bound = false;
    for (const auto& [argument, number] : pass.numbers) {
        if (!number.stand_in) continue;
        bound = trace_ && std::ranges::count(trace_->bindings.numbers, number) > 0;
        if (!bound) refuse_stand_in();
    }
    const auto unknown = [](const plan::Sampler& sampler) { return !sampler.page || !sampler.page->texture; };
    return bound || (trace_ && std::ranges::any_of(pass.samplers, unknown));
}

void Engine::catch_up(const graph::NodePtr& node) {
    kept([&] {
        const auto lock = locked();
        if (!platform_->api().owned && depth_ == 0)
            return; // The host's context need not be current while arrays are lazy.
        run(plan::schedule_below(target_, node));
        for (plan::Nodes left{node}; !left.empty();) {
            const graph::NodePtr next = std::move(left.back());
            left.pop_back();
            if (next->backlog.exchange(0) > 0) left.insert(left.end(), next->inputs.begin(), next->inputs.end());
        }
    });
}

void Engine::draw_into(const plan::PageList& planes, std::int64_t first_texel, const graph::NodePtr& elements) {
    const Call call(*this);
    const kernel::PagePtr& page = planes[0];
    const std::int64_t texels = ceil_div(elements->size, 4);
    plan::LaunchBuilder kernel("engine/image.glsl", elements->size);
    kernel.fused("pixels", elements, plan::Access::texels).outputs({elements->dtype}).launch.draws = true;
    const graph::NodePtr drawn = kernel.uniform("first_pixel", first_texel).uniform("pixel_count", texels).build()[0];
    plan::Plan plan = planner_.plan(target_, {drawn}, counters_.plans);
    plan::Pass& pass = plan.steps.back().passes[0];
    pass.outputs = planes;
    pass.rows.first = first_texel / page->width;
    pass.rows.count = ceil_div(first_texel + texels, page->width) - pass.rows.first;
    run(std::move(plan));
    parts_->executor.drain();
    texture_of(*page); // Throws if the pass failed.
}

void Engine::precompile(const plan::Nodes& nodes) {
    const Call call(*this);
    gl::Api& gl = platform_->api();
    if (!compiler_threads_ && gl.owned) compiler_threads_ = gl::start_compiler_threads(gl, device_);
    if (compiler_threads_ && gl.linking == gl::Linking::at_once) gl.linking = gl::Linking::on_threads;
    if (gl.linking == gl::Linking::at_once) return;
    const plan::Plan plan = plan::schedule(target_, nodes);
    for (const plan::Step& step : plan.steps)
        for (const plan::Pass& pass : step.passes) parts_->executor.prepare(pass);
}

std::vector<std::weak_ptr<kernel::Page>> Engine::sole_pages(const graph::NodePtr& node) {
    const Call call(*this);
    parts_->executor.drain();
    const auto shared = [](const kernel::PagePtr& page) { return page.use_count() > 1; };
    if (trace_ || node.use_count() > 1 || node->as<graph::Constant>() || std::ranges::any_of(node->pages, shared))
        return {};
    return {node->pages.begin(), node->pages.end()};
}

plan::Recording Engine::record(const plan::Bindings& bindings, const std::function<plan::Nodes()>& function) {
    const Call call(*this);
    Trace trace(*this, bindings);
    trace.plan.results = evaluate(function());
    return {std::move(trace.plan), bindings};
}

bool Engine::recording() {
    const auto lock = locked();
    return trace_ != nullptr;
}

void Engine::run_timed(plan::Pass&& pass) {
    // By the wall clock, since llvmpipe's timer queries are wrong.
    const std::string what = concat(pass.launch->name(), '\t', pass.outputs[0]->elements, " elements");
    synchronize();
    const auto start = std::chrono::steady_clock::now();
    parts_->executor.submit(std::move(pass));
    synchronize();
    const auto taken = std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - start);
    std::fputs(concat(taken.count(), " us\t", what, '\n').c_str(), stderr);
}

std::string Engine::explain(const plan::Nodes& nodes, bool whole) {
    const auto lock = locked();
    return glsl::describe(plan::schedule(target_, nodes), whole);
}

} // namespace tx::runtime
