// The handle to a device, through which arrays are made.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/core/dtype.hpp>
#include <texelate/core/shape.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace tx {

template <Element T> class Array;
namespace runtime {
class Engine;
}
namespace graph {
struct Node;
}

/// How to make a context.
struct ContextOptions {
    /// `automatic` obeys TEXELATE_BACKEND when that is set.
    Backend backend = Backend::automatic;
    /// An index from devices(); by default TEXELATE_DEVICE, or else the first real GPU, or else a software renderer.
    std::optional<int> device{};
    Limits limits{};
    /// Checks for GL errors and debug messages after each pass, and fills reused textures with garbage. For tests.
    bool debug = false;
    /// Tries one tiny pass first, and throws a ContextError if the driver's arithmetic cannot be relied on.
    /// TEXELATE_SELF_TEST=0 turns it off too.
    bool self_test = true;
    /// Whether a thread of the context's own keeps it current while calls come in quick succession. Small calls then
    /// take half the time, and a second core is busy. By default this is TEXELATE_KEEP_CURRENT, 0 or 1, or else it is
    /// on for a GPU and at least four cores. An adopted context never does.
    std::optional<bool> keep_current{};
};

/// Faults that Context::inject can stage, so that a program can test its own recovery.
enum class Fault { out_of_memory, context_lost, slow_linking };

/// The devices that Context::headless can use, real GPUs first.
std::vector<DeviceInfo> devices();

/// An OpenGL context with its textures and programs. Copies share it, and it lives as long as any of its arrays.
/// Any thread may use an owned context; calls take turns.
class Context {
public:
    /// Finds an OpenGL function by name, as glfwGetProcAddress does.
    using Loader = std::function<void*(const char*)>;

    /// Makes a context that needs no window or display.
    static Context headless(const ContextOptions& options = {});

    /// Runs in the context that is current on this thread, and restores the host's state after every call.
    /// Only this thread may use it, and only while that context is current.
    template <class Load> static Context adopt(Load load, const ContextOptions& options = {}) {
        return adopt_loader([load](const char* name) { return reinterpret_cast<void*>(load(name)); }, options);
    }

    /// Copies a contiguous range to the GPU. Other floating types become float32; other integers become int32 and
    /// must fit.
    template <std::ranges::sized_range Values> auto upload(const Values& values, const Shape& shape) const {
        using Given = std::ranges::range_value_t<Values>;
        using T = std::conditional_t<Element<Given>, Given, std::conditional_t<std::floating_point<Given>, float, int>>;
        const auto count = static_cast<std::int64_t>(std::ranges::size(values));
        if constexpr (Element<Given> && std::ranges::contiguous_range<Values>) {
            return Array<T>(engine_, upload_bytes(dtype_of<T>, std::ranges::data(values), count, shape));
        } else {
            const auto copy = std::make_unique<T[]>(count);
            std::transform(std::ranges::begin(values), std::ranges::end(values), copy.get(), narrow<T, Given>);
            return Array<T>(engine_, upload_bytes(dtype_of<T>, copy.get(), count, shape));
        }
    }
    /// Copies a range to the GPU as a 1-D array.
    template <std::ranges::sized_range Values> auto upload(const Values& values) const {
        return upload(values, {std::ranges::size(values)});
    }
    /// Copies a braced list to the GPU.
    template <class T> auto upload(std::initializer_list<T> values, const Shape& shape) const {
        return upload<std::initializer_list<T>>(values, shape);
    }
    template <class T> auto upload(std::initializer_list<T> values) const { return upload(values, {values.size()}); }

    const DeviceInfo& device() const;
    /// The back end in use: never `automatic`.
    Backend backend() const;
    /// The limits in force.
    const Limits& limits() const;
    Counters counters() const;

    /// Waits until the GPU has done all the work given to it.
    void synchronize() const;
    /// Frees the idle textures.
    void trim() const;
    /// Makes the next `times` texture allocations fail. Or from now on, makes the context behave as lost, or as if no
    /// program were linked until a result is read.
    void inject(Fault fault, int times = 1) const;

    /// Holds the context current on this thread, and locked, which makes a loop of small calls much quicker.
    /// While one exists on an adopted context, the host must make no GL calls. Destroy it on the thread that made it;
    /// otherwise other threads get a ContextError until that one has used the context again.
    class Scope {
    public:
        explicit Scope(const Context& context);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        std::shared_ptr<runtime::Engine> engine_;
    };
    [[nodiscard]] Scope scope() const { return Scope(*this); }

    bool operator==(const Context&) const = default;

    // For the library's own layers.
    explicit Context(std::shared_ptr<runtime::Engine> engine) : engine_(std::move(engine)) {}
    /// For the exit of the process: makes every later call of every context throw. Returns false in a forked child.
    static bool stop_all();
    const std::shared_ptr<runtime::Engine>& engine() const { return engine_; }
    std::shared_ptr<graph::Node> upload_bytes(DType dtype, const void* data, std::int64_t count, const Shape& shape,
                                              const std::function<void()>& work = {}) const;

private:
    static Context adopt_loader(const Loader& load, const ContextOptions& options);
    [[noreturn]] static void reject_integer(const std::string& value);

    template <class T, class Given> static T narrow(Given value) {
        if constexpr (std::integral<Given> && !Element<Given>) {
            if (!std::in_range<T>(+value)) reject_integer(std::to_string(+value));
        }
        return static_cast<T>(value);
    }

    std::shared_ptr<runtime::Engine> engine_;
};

} // namespace tx
