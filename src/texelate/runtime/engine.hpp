// What stands behind a Context: the lock, the platform, and the parts that run plans. It shows no GL to its users.
#pragma once

#include <texelate/compile/recording.hpp>
#include <texelate/runtime/context.hpp>

#include <atomic>
#include <mutex>

namespace tx::gl {
class Platform;
}

namespace tx::runtime {

class Keeper;

class Engine {
public:
    Engine(std::unique_ptr<gl::Platform> platform, const ContextOptions& options);
    ~Engine();

    /// Takes the lock and makes the context current. Calls nest.
    void enter();
    /// Undoes one enter(). Only the thread that entered can, so a call from another is kept for that thread's next.
    void leave() noexcept;
    /// Holds the context across work that calls nothing of the user's, as it may run on another thread.
    void as_one_call(const std::function<void()>& work);

    const plan::Target& target() const { return target_; }
    const DeviceInfo& device() const { return device_; }
    Counters counters();

    /// Copies elements to new pages. With `work`, they are a tile of a stream, and that is called meanwhile.
    graph::NodePtr upload(DType dtype, const void* data, const Shape& shape, const std::function<void()>& work);
    /// Runs what the nodes need, keeps the results in the nodes, and returns their pages.
    std::vector<plan::PageList> evaluate(const plan::Nodes& nodes);
    /// Starts to compile the programs that evaluating the nodes would need.
    void precompile(const plan::Nodes& nodes);
    /// Runs the stored steps of a long chain of work below a node, which stays lazy itself.
    void catch_up(const graph::NodePtr& node);
    /// Draws an array of one page over part of a page's planes, from a texel on. The array must not read them.
    void draw_into(const plan::PageList& planes, std::int64_t first_texel, const graph::NodePtr& elements);
    /// The pages of a node that is stored, if nothing else holds the node or any of them; or else none.
    std::vector<std::weak_ptr<kernel::Page>> sole_pages(const graph::NodePtr& node);
    /// Evaluates a node and copies its elements out.
    void download(const graph::NodePtr& node, void* data);
    /// The same for a node of a few elements; meanwhile the GPU goes on to evaluate `next`, and so is never idle.
    void download_during(const graph::NodePtr& node, void* data, const plan::Nodes& next);
    std::string explain(const plan::Nodes& nodes, bool whole);
    bool evaluated(const graph::Node& node);
    /// Calls a function that reads lazy nodes' inputs, which another thread's evaluation would drop.
    void inspect(const std::function<void()>& look);

    /// Keeps the passes that `function` and its results need, in so far as they depend on the bindings, whose pages
    /// have no textures. Other passes run at once.
    plan::Recording record(const plan::Bindings& bindings, const std::function<plan::Nodes()>& function);
    /// Whether this thread is within record().
    bool recording();
    /// Runs a plan, keeps the results in its nodes, and returns the pages that were asked for.
    std::vector<plan::PageList> run(plan::Plan plan);

    /// A node that reads the host's texture.
    graph::NodePtr wrap(unsigned texture);
    /// The GL name of a page's texture.
    static unsigned texture_id(const kernel::Page& page);

    /// What is wrong with the driver's doubles, or nothing. The first call tries them.
    std::string float64_fault();

    void synchronize();
    void trim();
    void inject(Fault fault, int times);

private:
    struct Parts;
    struct Trace;
    class Call;

    /// Runs the body of a public call that calls nothing of the user's, perhaps on the keeper's thread.
    template <class Body> auto kept(const Body& body);

    /// Copies one page out, from the mailbox if it is there, and checks for errors.
    void download_page(const kernel::Page& page, std::byte* data);
    graph::NodePtr upload_here(DType dtype, const void* data, const Shape& shape, const std::function<void()>& work);

    /// Waits for the lock; throws a ContextError where it may never come.
    std::unique_lock<std::recursive_timed_mutex> locked();

    /// Whether some engine's context is current on this thread.
    static bool entered();

    /// Throws if the driver has lost the context or, in debug mode, reported an error.
    void check(std::string_view doing, bool waited);

    /// Whether a pass is part of the function that is being recorded, as it can give another result in the next call.
    bool varies(const plan::Pass& pass) const;

    /// Throws a TypeError unless the driver's doubles can be relied on.
    void expect_float64();

    /// Runs a pass alone, and prints its time on standard error.
    void run_timed(plan::Pass&& pass);

    std::recursive_timed_mutex mutex_;
    /// Also held while a node's pages and inputs change, so that inspect() need not take the context from its keeper.
    std::mutex graph_mutex_;
    /// The number of the thread that entered last, and the calls of leave() that other threads have made since.
    std::atomic<std::uint64_t> holder_ = 0;
    std::atomic<int> stray_leaves_ = 0;
    int depth_ = 0;
    /// The engine that was current on this thread before, which is only ever compared.
    Engine* outer_ = nullptr;
    bool debug_;
    bool profile_;
    std::optional<std::string> float64_fault_;
    /// It must outlive the platform.
    std::shared_ptr<void> compiler_threads_;
    std::unique_ptr<gl::Platform> platform_;
    DeviceInfo device_;
    plan::Target target_;
    Counters counters_;
    plan::Planner planner_;
    Trace* trace_ = nullptr;
    std::unique_ptr<Parts> parts_;
    /// The passes and uploads that there had been when the GPU was last known to be idle.
    std::int64_t idle_after_ = -1;
    std::unique_ptr<Keeper> keeper_;
};

} // namespace tx::runtime
