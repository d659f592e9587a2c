// Compiled functions: traced once for each set of shapes and types, and from then on replayed with no planning.
#pragma once

#include <texelate/array/elementwise.hpp>

#include <functional>
#include <tuple>

namespace tx {

namespace dynamic {

/// The recordings of one function. Copies share them, and any thread may call it.
class Compiled {
public:
    struct Results {
        std::vector<AnyArray> arrays;
        /// Whatever the function says about how the arrays belong together; a replay gives what its trace did.
        int form = 0;
    };
    using Function = std::function<Results(const std::vector<AnyArray>&)>;

    Compiled();

    /// Evaluates function(arguments), which is called only if no recording fits. An argument from scalar() is a
    /// uniform, and is rounded to single precision unless an array has doubles. Without a context, that of the
    /// arguments is used.
    Results operator()(const std::optional<Context>& gpu, const std::vector<AnyArray>& arguments,
                       const Function& function) const;

private:
    struct Traces;
    std::shared_ptr<Traces> traces_;
};

} // namespace dynamic

/// What compile() returns.
template <class F> class Compiled {
public:
    explicit Compiled(F function, std::optional<Context> gpu = {})
        : function_(std::move(function)), gpu_(std::move(gpu)) {}

    /// Takes arrays and numbers, and returns the evaluated results.
    template <detail::Operand... Ts> auto operator()(const Ts&... xs) const {
        [[maybe_unused]] constexpr bool doubles =
            ((detail::is_array<Ts> && detail::has_doubles(detail::kind_of<Ts>())) || ...);
        return call<detail::ElementOf<type_of<Ts>(doubles), Ts>...>(std::index_sequence_for<Ts...>{},
                                                                    {detail::operand(xs, type_of<Ts>(doubles))...});
    }

private:
    template <class T> static constexpr DType type_of(bool doubles) {
        constexpr DType own = detail::kind_of<T>();
        if (detail::is_array<T> || !detail::is_floating(own)) return own;
        return promote(doubles ? DType::float64 : DType::float32, traits(own).kind);
    }

    template <class... Ts, std::size_t... I>
    auto call(std::index_sequence<I...>, const std::vector<AnyArray>& arguments) const {
        using Result = std::decay_t<std::invoke_result_t<const F&, Array<Ts>...>>;
        const auto trace = [&]([[maybe_unused]] const std::vector<AnyArray>& given) {
            const Result result = function_(Array<Ts>(given[I])...);
            if constexpr (detail::is_array<Result>) {
                return dynamic::Compiled::Results{{result}};
            } else {
                return std::apply([](const auto&... parts) { return dynamic::Compiled::Results{{parts...}}; }, result);
            }
        };
        const std::vector<AnyArray> arrays = recordings_(gpu_, arguments, trace).arrays;
        if constexpr (detail::is_array<Result>) {
            return Result(arrays[0]);
        } else {
            Result result;
            auto next = arrays.begin();
            std::apply([&]<class... Parts>(Parts&... parts) { ((parts = Parts(*next++)), ...); }, result);
            return result;
        }
    }

    F function_;
    std::optional<Context> gpu_;
    dynamic::Compiled recordings_;
};

/// Compiles a function that returns an array, or a tuple or a pair of them. It gets numbers as arrays with no axes,
/// and cannot read on the host what depends on its arguments. Whatever else it uses is fixed when it is traced.
///     auto step = tx::compile([](auto u, auto dt) { return u + dt * (tx::roll(u, 1, 0) - u); });
template <class F> Compiled<F> compile(F function) { return Compiled<F>(std::move(function)); }

/// The same for a function that takes only numbers.
template <class F> Compiled<F> compile(const Context& gpu, F function) { return Compiled<F>(std::move(function), gpu); }

} // namespace tx
