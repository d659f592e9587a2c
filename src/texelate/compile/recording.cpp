#include <texelate/compile/recording.hpp>

#include <texelate/core/error.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace tx::plan {
namespace {

/// Visits every place where a plan refers to a page, always in the same order.
template <class Visit> void each_page(Plan& plan, const Visit& visit) {
    for (Step& step : plan.steps) {
        for (Pass& pass : step.passes) {
            for (Sampler& sampler : pass.samplers)
                if (sampler.host.id == 0) visit(sampler.page);
            std::ranges::for_each(pass.outputs, visit);
        }
        std::ranges::for_each(step.pages, visit);
    }
    for (PageList& result : plan.results) std::ranges::for_each(result, visit);
}

/// The place of an item in a list, or the list's length.
template <class List, class Item, class Key = std::identity>
std::size_t place_in(const List& list, const Item& item, Key key = {}) {
    return std::ranges::find(list, item, key) - list.begin();
}

bool same_passes(const Step& a, const Step& b) {
    return std::ranges::equal(a.passes, b.passes, [](const Pass& p, const Pass& q) {
        return p.launch == q.launch && p.shader == q.shader && p.arguments == q.arguments;
    });
}

} // namespace

Recording::Recording(Plan plan, const Bindings& bindings) : plan_(std::move(plan)) {
    std::unordered_map<kernel::PagePtr, std::size_t> places;
    for (std::size_t i = 0; i < bindings.pages.size(); ++i) places[bindings.pages[i]] = i;
    each_page(plan_, [&](kernel::PagePtr& page) {
        const auto [found, added] = places.try_emplace(page, bindings.pages.size() + own_pages_.size());
        if (added) own_pages_.push_back(page->texture ? page : std::make_shared<kernel::Page>(*page));
        places_.push_back(found->second);
        page.reset();
    });
    for (Step& step : plan_.steps) {
        const std::size_t node = place_in(bindings.nodes, std::exchange(step.node, {}));
        nodes_.push_back(node < bindings.nodes.size() ? static_cast<int>(node) : -1);
        passes_ += step.passes.size();
        for (Pass& pass : step.passes) {
            // From here on, a number's id is its place among the bindings'.
            for (auto& [argument, number] : pass.numbers)
                number.id = place_in(bindings.numbers, number.id, &graph::Constant::id);
            std::erase_if(pass.numbers, [&](const auto& own) { return own.constant.id == bindings.numbers.size(); });
        }
    }
}

Plan Recording::with(const Bindings& bindings) const {
    Plan plan = plan_;
    PageList pages;
    pages.reserve(bindings.pages.size() + own_pages_.size());
    pages.assign(bindings.pages.begin(), bindings.pages.end());
    for (const kernel::PagePtr& page : own_pages_)
        pages.push_back(page->texture ? page : std::make_shared<kernel::Page>(*page));
    auto place = places_.begin();
    each_page(plan, [&](kernel::PagePtr& page) { page = pages[*place++]; });
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        if (nodes_[i] >= 0) plan.steps[i].node = bindings.nodes[nodes_[i]];
        for (Pass& pass : plan.steps[i].passes) {
            for (const Sampler& sampler : pass.samplers) // Pages of one size may differ in width.
                if (sampler.page) pass.arguments[sampler.argument] = layout_of(*sampler.page);
            for (auto& [argument, number] : pass.numbers) {
                number = bindings.numbers[number.id];
                pass.arguments[argument] = number.words;
            }
        }
    }
    return plan;
}

/// A graph taken apart into what its plan depends on, and the bindings.
struct Planner::Graph {
    static constexpr std::size_t most_nodes = 1024;

    explicit Graph(const Nodes& roots) {
        outline.reserve(64), actions.reserve(8), bindings.nodes.reserve(16), bindings.pages.reserve(8);
        for (const NodePtr& root : roots) refer(root);
        for (std::size_t i = 0; i < bindings.nodes.size() && i <= most_nodes; ++i) describe(*bindings.nodes[i]);
        for (const std::int64_t number : outline) hash = mixed(hash, number);
    }

    void describe(const graph::Node& node) {
        // Numbers below 0 set the lists apart.
        outline.insert(outline.end(), {-10 - static_cast<int>(node.dtype), node.size, node.shape.rank()});
        for (const kernel::PagePtr& page : node.pages) {
            if (page->picture) outline.insert(outline.end(), {-7, page->width});
            outline.push_back(place_in(bindings.pages, page));
            if (outline.back() == std::ssize(bindings.pages)) bindings.pages.push_back(page);
        }
        if (const auto* constant = node.as<graph::Constant>()) {
            outline.push_back(-5);
            outline.push_back(place_in(bindings.numbers, constant->id, &graph::Constant::id));
            if (outline.back() == std::ssize(bindings.numbers)) bindings.numbers.push_back(*constant);
        } else if (node.pages.empty() && node.size > 0) {
            outline.push_back(-6);
            for (const NodePtr& input : node.inputs) refer(input);
            describe_action(node);
        }
    }

    void describe_action(const graph::Node& node) {
        const std::hash<std::string_view> of_text;
        actions.push_back(&node.action);
        if (const auto* call = node.as<graph::Call>()) {
            hash = mixed(hash, of_text(call->snippet ? call->snippet->source : call->name));
        } else if (const auto* view = node.as<graph::View>()) {
            hash = mixed(mixed(hash, view->offset), view->axes.empty() ? 0 : view->axes[0].stride);
        } else if (const auto* fold = node.as<graph::Fold>()) {
            hash = mixed(mixed(hash, of_text(fold->reducer->file) + fold->reducer->defines.size()), fold->inner);
            refer(fold->reducer->function);
        } else if (const auto* launch = node.as<graph::LaunchPtr>()) {
            hash = mixed(hash, of_text((*launch)->body ? (*launch)->body->snippet->source : (*launch)->file));
            for (const auto& uniform : (*launch)->uniforms) hash = mixed(hash, uniform.second);
            for (const std::string& define : (*launch)->defines) hash = mixed(hash, of_text(define));
            for (const auto& reducer : (*launch)->reducers) refer(reducer->function);
            refer((*launch)->function);
        }
    }

    void refer(const NodePtr& node) {
        if (!node) return;
        // The first few are quicker to go through than to hash.
        const std::span few = std::span(bindings.nodes).first(std::min<std::size_t>(bindings.nodes.size(), 16));
        std::size_t place = place_in(few, node);
        if (place == 16) place = later_places.try_emplace(node.get(), bindings.nodes.size()).first->second;
        if (place == bindings.nodes.size()) bindings.nodes.push_back(node);
        outline.push_back(place);
    }

    bool is(const Known& known) const {
        const auto same = [](const graph::Action* a, const graph::Action& b) { return *a == b; };
        return outline == known.outline && std::ranges::equal(actions, known.actions, same);
    }

    std::vector<std::int64_t> outline;
    std::vector<const graph::Action*> actions;
    std::size_t hash = 0;
    Bindings bindings;
    std::unordered_map<const graph::Node*, std::size_t> later_places;
};

Plan Planner::plan(const Target& target, const Nodes& roots, std::int64_t& planned) {
    if (std::ranges::none_of(roots, [](const NodePtr& root) { return root->pages.empty(); }))
        return schedule(target, roots);
    // A graph counts as 1, and its plan as its passes.
    if (constexpr std::size_t most_held = 8192; held_ > most_held) known_.clear(), held_ = 0;
    const Graph graph(roots);
    const auto [found, first_time] = known_.try_emplace(graph.hash);
    Known& known = found->second;
    if (known.recording && graph.is(known)) {
        Plan plan = known.recording->with(graph.bindings);
        if (verify_ && !std::ranges::equal(plan.steps, schedule(target, roots).steps, same_passes))
            throw Error("a remembered plan is not the one that its graph has now");
        return plan;
    }
    ++planned;
    Plan plan = schedule(target, roots);
    held_ += first_time;
    if (first_time || known.recording || graph.bindings.nodes.size() > Graph::most_nodes) return plan;
    known.outline = graph.outline;
    for (const graph::Action* action : graph.actions) known.actions.push_back(*action);
    held_ += known.recording.emplace(plan, graph.bindings).passes();
    return plan;
}

} // namespace tx::plan
