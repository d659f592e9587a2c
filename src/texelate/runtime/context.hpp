// The handle to a device, through which arrays are made.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/core/number.hpp>
#include <texelate/core/shape.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

namespace tx {

template <class T> class Array;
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
enum class Fault { out_of_memory, context_lost, slow_linking, no_float64 };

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

    /// Copies a range to the GPU. Real numbers become float32, and integers other than uint32_t become int32 and must
    /// fit; upload_as() gives the other types.
    template <std::ranges::sized_range Values> auto upload(const Values& values, const Shape& shape) const {
        using Given = std::ranges::range_value_t<Values>;
        constexpr bool kept = detail::OneOf<Given, bool, std::uint32_t> || detail::Complex<Given>;
        return upload_as<std::conditional_t<kept, Given, std::conditional_t<std::floating_point<Given>, float, int>>>(
            values, shape);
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

    /// Copies a range or a braced list to the GPU in the given type, in which the values must fit.
    template <Element T, std::ranges::sized_range Values = std::initializer_list<T>>
    Array<T> upload_as(const Values& values, const Shape& shape) const {
        using Given = std::ranges::range_value_t<Values>;
        const auto count = static_cast<std::int64_t>(std::ranges::size(values));
        if constexpr (std::same_as<T, Given> && std::ranges::contiguous_range<Values>) {
            return {engine_, upload_bytes(dtype_of<T>, std::ranges::data(values), count, shape)};
        } else {
            const auto copy = std::make_unique<T[]>(count);
            std::transform(std::ranges::begin(values), std::ranges::end(values), copy.get(), narrow<T, Given>);
            return {engine_, upload_bytes(dtype_of<T>, copy.get(), count, shape)};
        }
    }
    template <Element T, std::ranges::sized_range Values = std::initializer_list<T>>
    Array<T> upload_as(const Values& values) const {
        return upload_as<T>(values, {std::ranges::size(values)});
    }

    const DeviceInfo& device() const;
    /// The back end in use: never `automatic`.
    Backend backend() const;
    /// The limits in force.
    const Limits& limits() const;
    Counters counters() const;
    /// Whether the driver's doubles work; the first call tries them. If not, float64 and complex128 throw a TypeError.
    bool has_float64() const;

    /// Waits until the GPU has done all the work given to it.
    void synchronize() const;
    /// Frees the idle textures.
    void trim() const;
    /// Makes the next `times` texture allocations fail. Or from now on, makes the context behave as lost, as if no
    /// program were linked until a result is read, or as if the driver had no doubles.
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
    [[noreturn]] static void reject(Number value, DType dtype);

    template <class T, class Given> static T narrow(Given value) {
        if constexpr (std::integral<T> && !detail::OneOf<T, bool, Given> && std::integral<Given>) {
            if (!std::in_range<T>(+value)) reject(value, dtype_of<T>);
        } else if constexpr (std::integral<T> && std::floating_point<Given>) {
            if (!Number(value).fits(dtype_of<T>)) reject(value, dtype_of<T>);
        }
        return static_cast<T>(value);
    }

    std::shared_ptr<runtime::Engine> engine_;
};

} // namespace tx
