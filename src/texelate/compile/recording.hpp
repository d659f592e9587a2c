// Plans that run again on other pages and numbers: those of compiled functions, and those of graphs seen before.
#pragma once

#include <texelate/compile/pass.hpp>

#include <unordered_map>

namespace tx::plan {

/// What differs from one run of a plan to the next.
struct Bindings {
    PageList pages;
    std::vector<graph::Constant> numbers;
    /// The nodes that are to keep their results.
    Nodes nodes;
};

class Recording {
public:
    /// Keeps a plan that has not run. It holds on to any other pages that the plan reads.
    Recording(Plan plan, const Bindings& bindings);

    /// The plan with other bindings of the same types and sizes, and new pages for all that it writes.
    Plan with(const Bindings& bindings) const;
    std::size_t passes() const { return passes_; }

private:
    /// Without its pages.
    Plan plan_;
    /// The pages that are not among the bindings': those that it only reads, and models of those that it writes.
    PageList own_pages_;
    /// For each use of a page in the plan, its place among the bindings' and then its own.
    std::vector<std::size_t> places_;
    /// For each step, the place of its node among the bindings', or -1.
    std::vector<int> nodes_;
    std::size_t passes_ = 0;
};

/// schedule(), with a memory of the graphs that come again and again.
class Planner {
public:
    /// With `verify`, each remembered plan is checked against a new one.
    explicit Planner(bool verify) : verify_(verify) {}

    /// `planned` counts the graphs whose plans were not remembered.
    Plan plan(const Target& target, const Nodes& roots, std::int64_t& planned);

private:
    struct Graph;
    struct Known {
        std::vector<std::int64_t> outline{};
        std::vector<graph::Action> actions{};
        /// A graph is only noted when it first comes, since most never come again.
        std::optional<Recording> recording{};
    };

    bool verify_;
    std::unordered_map<std::size_t, Known> known_;
    std::size_t held_ = 0;
};

} // namespace tx::plan
