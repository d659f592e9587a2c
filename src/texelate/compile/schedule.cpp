#include <texelate/compile/fold.hpp>
#include <texelate/compile/map.hpp>
#include <texelate/compile/views.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace tx::plan {
namespace {

using graph::Node;

/// Visits the unevaluated nodes below the roots, each after the nodes that it needs, without recursion.
template <class Needs, class Visit> void walk(const Nodes& roots, const Needs& needs, const Visit& visit) {
    std::unordered_set<const Node*> entered;
    std::vector<std::pair<const NodePtr*, std::size_t>> stack;
    auto enter = [&](const NodePtr& node) {
        if (node->pages.empty() && node->size > 0 && entered.insert(node.get()).second) stack.emplace_back(&node, 0);
    };
    for (const NodePtr& root : roots) {
        for (enter(root); !stack.empty();) {
            const NodePtr& node = *stack.back().first;
            const Nodes& inputs = needs(*node);
            if (const std::size_t next = stack.back().second++; next < inputs.size()) {
                enter(inputs[next]);
            } else {
                stack.pop_back();
                visit(node);
            }
        }
    }
}

/// The size of a fused expression.
struct Cost {
    int operations = 0;
    int samplers = 0;
    /// Whether any of its nodes is_long_and_wide.
    bool long_and_wide = false;
    /// Its nodes that have several users and are under no view, nearest the top first.
    std::vector<const NodePtr*> forks{};
};

/// How the other nodes of a graph use one.
struct Use {
    int users = 0;
    /// Whether it is read element by element, and by a fold; and the elements that views take from it.
    bool direct = false;
    bool folded = false;
    std::int64_t viewed = 0;
};

int weight(const Node& node) {
    if (const auto* view = node.as<graph::View>()) return 1 + static_cast<int>(view->axes.size());
    const auto* call = node.as<graph::Call>();
    if (!call) return 1;
    for (std::string_view cheap : {"arithmetic", "compare", "bits", "select", "rounding", "parts"})
        if (call->file == cheap) return 1;
    return call->file.empty() && !call->snippet ? 1 : 6 * traits(node.dtype).planes;
}

/// Whether a node calls a long function of 64-bit or complex numbers, which takes many registers.
bool is_long_and_wide(const Node& node) {
    const auto* call = node.as<graph::Call>();
    if (!call || traits(node.dtype).planes == 1) return false;
    return weight(node) > 1 || (call->name == "abs" && detail::is_complex(node.inputs[0]->dtype));
}

class Scheduler {
public:
    explicit Scheduler(const Target& target) : target_(target) {}

    /// Plans the work below the roots, and stores the results.
    Plan run(const Nodes& roots, const Nodes& results) {
        for (const NodePtr& result : results) target_.expect_room(result->size, result->dtype);
        lower_folds(roots);
        std::unordered_set<const Node*> wanted;
        for (const NodePtr& result : results) wanted.insert(result.get());
        auto needs = [&](const Node& node) -> const Nodes& {
            return node.as<graph::Fold>() ? lowered_[&node] : node.inputs;
        };
        walk(roots, needs, [&](const NodePtr& node) {
            visit(node);
            if (wanted.contains(node.get())) store(node);
        });
        for (const NodePtr& result : results) plan_.results.push_back(result->size > 0 ? store(result) : PageList{});
        return std::move(plan_);
    }

private:
    /// Turns folds into launches. Folds of the same extents share them, unless one needs another's result.
    void lower_folds(const Nodes& roots) {
        struct Group {
            int depth;
            int fields;
            Nodes folds;
        };
        std::vector<Group> groups;
        std::unordered_map<const Node*, int> depths;
        auto inputs = [](const Node& node) -> const Nodes& { return node.inputs; };
        walk(roots, inputs, [&](const NodePtr& node) {
            count_uses(*node);
            int depth = 0;
            for (const NodePtr& input : node->inputs)
                if (const auto found = depths.find(input.get()); found != depths.end())
                    depth = std::max(depth, found->second);
            const auto* fold = node->as<graph::Fold>();
            if (fold) ++depth;
            if (depth > 0) depths[node.get()] = depth;
            if (!fold) return;
            const int fields =
                std::max({kernel::planes_in(fold->reducer->state, &kernel::Field::dtype),
                          kernel::planes_in(fold->reducer->results), kernel::planes_in(node->inputs, &Node::dtype)});
            auto group = std::find_if(groups.rbegin(), groups.rend(), [&](const Group& other) {
                const auto* first = other.folds[0]->as<graph::Fold>();
                return other.depth == depth && other.fields + fields <= kernel::most_fields &&
                       first->outer == fold->outer && first->length == fold->length && first->inner == fold->inner;
            });
            Group& joined = group == groups.rend() ? groups.emplace_back(Group{depth, 0, {}}) : *group;
            joined.fields += fields;
            joined.folds.push_back(node);
        });
        for (const Group& group : groups) {
            Reducers reducers;
            Items items{{}, true};
            for (const NodePtr& node : group.folds) {
                reducers.push_back(node->as<graph::Fold>()->reducer);
                items.arrays.insert(items.arrays.end(), node->inputs.begin(), node->inputs.end());
            }
            const auto* first = group.folds[0]->as<graph::Fold>();
            const Nodes results = fold(target_, reducers, items, {first->outer, first->length, first->inner});
            auto next = results.begin();
            for (std::size_t i = 0; i < reducers.size(); next += std::ssize(reducers[i++]->results))
                lowered_[group.folds[i].get()] = {next, next + std::ssize(reducers[i]->results)};
        }
    }

    void count_uses(const Node& user) {
        if (user.as<graph::Alias>()) return;
        for (const NodePtr& input : user.inputs) {
            const Node* used = &unaliased(*input);
            if (!used->pages.empty() || used->inputs.empty()) continue;
            Use& use = uses_[used];
            ++use.users;
            if (user.as<graph::View>() && input == user.inputs[0]) {
                use.viewed += std::min(user.size, used->size);
            } else {
                (user.as<graph::Fold>() ? use.folded : use.direct) = true;
            }
        }
    }

    Use use_of(const Node& node) const {
        const auto found = uses_.find(&node);
        return found == uses_.end() ? Use{} : found->second;
    }

    /// Whether a long expression would be computed twice over if it were fused, as each step of a stencil's loop is.
    bool worth_storing(const NodePtr& node) const {
        const Use use = use_of(*node);
        const bool again = 2 * (use.viewed + (use.direct + use.folded) * node->size) >= 3 * node->size;
        // Under views the copies share a shader, and multiply from step to step. A fold only repeats some arithmetic.
        const int most = use.viewed > 0 ? 4 : 12;
        return again && is_affordable(*node) && cost({node}).operations > most;
    }

    /// Whether a node is small enough to be stored although it need not be.
    bool is_affordable(const Node& node) const { return node.size <= target_.capacity / 64; }

    const PageList* pages_of(const Node& node) const {
        if (!node.pages.empty()) return &node.pages;
        const auto found = planned_.find(&node);
        return found == planned_.end() ? nullptr : &found->second;
    }

    const Node& unaliased(const Node& node) const {
        const Node* own = &node;
        while (!pages_of(*own) && own->as<graph::Alias>()) own = own->inputs[0].get();
        return *own;
    }

    /// What fusing these expressions into one shader would take, if `cut` were stored. A node below two views counts
    /// twice.
    Cost cost(const Nodes& expressions, const Node* cut = nullptr) const {
        using Visit = std::pair<const NodePtr*, std::size_t>;
        std::vector<Visit> visits;
        std::vector<const Node*> leaves;
        Cost total;
        auto add = [&](const NodePtr& node, std::size_t place) {
            const auto same = [&](const Visit& visit) { return *visit.first == node && visit.second == place; };
            if (!node->as<graph::Constant>() && std::ranges::none_of(visits, same)) visits.emplace_back(&node, place);
        };
        for (const NodePtr& expression : expressions) add(expression, 0);
        for (std::size_t i = 0; i < visits.size(); ++i) {
            const auto [pointer, place] = visits[i];
            const Node* node = pointer->get();
            if (const PageList* pages = pages_of(*node); pages || node == cut || node->as<graph::HostTexture>()) {
                const bool one_sampler = pages && std::ssize(*pages) == traits(node->dtype).planes;
                if (!one_sampler || std::find(leaves.begin(), leaves.end(), node) == leaves.end())
                    leaves.push_back(node);
                continue;
            }
            total.operations += weight(*node);
            total.long_and_wide |= is_long_and_wide(*node);
            if (place == 0 && total.forks.size() < 8 && use_of(*node).users > 1) total.forks.push_back(pointer);
            const bool moves = node->as<graph::View>() || node->as<graph::PageOf>();
            for (std::size_t k = 0; k < node->inputs.size(); ++k) add(node->inputs[k], moves && k == 0 ? i + 1 : place);
        }
        total.samplers = kernel::planes_in(leaves, &Node::dtype);
        return total;
    }

    /// Stores parts of the inputs until what is left fits one shader of so many operations.
    void fit(const Nodes& inputs, int room) {
        for (;;) {
            const Cost total = cost(inputs);
            if (total.operations <= room && total.samplers <= target_.limits.samplers) return;
            // A loop is best cut between two steps, where nearly all the work goes through one node: every piece then
            // has the same shader. Failing that, the largest input goes.
            const NodePtr* best = nullptr;
            int left = total.operations / 2;
            for (const NodePtr* fork : total.forks)
                if (const int rest = cost(inputs, fork->get()).operations; rest < left) left = rest, best = fork;
            int most = best ? INT32_MAX : 0;
            for (const NodePtr& input : inputs)
                if (const int operations = cost({input}).operations; operations > most)
                    most = operations, best = &input;
            if (!best) return;
            store(*best);
        }
    }

    /// A fragment's fold has up to 16 copies of its expressions beside its states. So that they fit the registers of
    /// Intel's GPUs, it fuses less than other kernels do.
    void spare_registers(const Nodes& inputs) {
        if (!is_affordable(*inputs[0])) return;
        for (const NodePtr& input : inputs)
            if (cost({input}).long_and_wide) store(input);
        fit(inputs, 32);
    }

    /// If a launch only makes a picture of what another kernel left as such a picture, that one.
    const PageList* same_picture(const kernel::Launch& launch, const Nodes& inputs) const {
        if (!launch.pictures || launch.body) return nullptr;
        const Node& x = unaliased(*inputs[0]);
        const PageList* pages = !pages_of(x) && x.as<graph::View>() ? pages_of(*x.inputs[0]) : nullptr;
        return pages && (*pages)[0]->picture && (*pages)[0]->width == launch.width ? pages : nullptr;
    }

    void visit(const NodePtr& node) {
        if (const auto* launch = node->as<graph::LaunchPtr>()) {
            if (const PageList* same = same_picture(**launch, node->inputs)) return void(finish(node, {}, *same));
            for (std::size_t i = 0; i < node->inputs.size(); ++i)
                if ((*launch)->inputs[i].stored) store(node->inputs[i]);
            if (!target_.compute && !(*launch)->states.empty()) spare_registers(node->inputs);
            fit(node->inputs, target_.limits.fused_operations);
            Pass pass = make_pass(target_, lookup_, *launch, node->inputs, 0, node->size);
            PageList pages = pass.outputs;
            finish(node, {std::move(pass)}, std::move(pages));
        } else if (node->as<graph::Fold>() || node->as<graph::Pages>()) {
            PageList pages;
            for (const NodePtr& part : node->as<graph::Fold>() ? lowered_[node.get()] : node->inputs) {
                const PageList& own = store(part);
                pages.insert(pages.end(), own.begin(), own.end());
            }
            finish(node, {}, std::move(pages));
        } else if (const auto* output = node->as<graph::Output>()) {
            const PageList& all = *pages_of(*node->inputs[0]);
            const auto each = std::ssize(all) / output->of;
            const auto first = all.begin() + output->first * each;
            finish(node, {}, {first, first + traits(node->dtype).planes * each});
        } else if (!node->inputs.empty()) {
            // A large broadcast would compute each element of its input many times over.
            const NodePtr& input = node->inputs[0];
            const bool repeats =
                node->as<graph::View>() && node->size >= std::max<std::int64_t>(input->size * 8, 1 << 14);
            if (repeats && cost({input}).operations > 4) store(input);
            fit(node->inputs, target_.limits.fused_operations);
            // In a pass of its own, a function that loops has all the iterations that the driver allows.
            const auto* call = node->as<graph::Call>();
            const bool capped = target_.caps_loops && call && call->snippet && call->snippet->loops;
            if ((capped && node->size <= target_.page()) || worth_storing(node)) store(node);
        }
    }

    /// Plans to store a node that has been visited, if that is not planned yet, and returns its pages.
    const PageList& store(const NodePtr& node) {
        if (const PageList* pages = pages_of(*node)) return *pages;
        if (node->as<graph::Alias>()) return finish(node, {}, store(node->inputs[0]));
        if (const auto* page = node->as<graph::PageOf>())
            if (const PageList* pages = pages_of(unaliased(*node->inputs[0])))
                return finish(node, {}, planes_of(*pages, node->dtype, page->number));
        target_.expect_room(node->size, node->dtype);
        std::vector<Pass> passes;
        PageList pages;
        for (std::int64_t first = 0; first < node->size; first += target_.page()) {
            const std::int64_t size = std::min(target_.page(), node->size - first);
            const graph::LaunchPtr launch = map_launch(target_, lookup_, *node, size);
            passes.push_back(make_pass(target_, lookup_, launch, {node}, first / target_.page(), size));
            pages.insert(pages.end(), passes.back().outputs.begin(), passes.back().outputs.end());
        }
        return finish(node, std::move(passes), std::move(pages));
    }

    const PageList& finish(const NodePtr& node, std::vector<Pass> passes, PageList pages) {
        plan_.steps.push_back({node, std::move(passes), pages});
        return planned_[node.get()] = std::move(pages);
    }

    const Target& target_;
    const PagesOf lookup_ = [this](const Node& node) { return pages_of(node); };
    std::unordered_map<const Node*, Use> uses_;
    std::unordered_map<const Node*, Nodes> lowered_;
    std::unordered_map<const Node*, PageList> planned_;
    Plan plan_;
};

} // namespace

Plan schedule(const Target& target, const Nodes& roots) { return Scheduler(target).run(roots, roots); }

Plan schedule_below(const Target& target, const NodePtr& x) { return Scheduler(target).run({x}, {}); }

} // namespace tx::plan
