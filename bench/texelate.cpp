// The jobs that call Texelate from C++, with a back end as the tool; and a plain loop on one core.
#include "native.hpp"

#include <texelate/texelate.hpp>

#include <numeric>
#include <span>

namespace bench {
namespace {

/// A context that stays current while a job lasts.
struct Held {
    explicit Held(const std::string& backend) : gpu(tx::Context::headless({tx::parse_backend(backend)})) {}

    tx::Context gpu;
    tx::Context::Scope scope = gpu.scope();
};

Job minmax_element(const tx::Array<float>& a) {
    const auto ends = std::make_shared<std::pair<std::int64_t, std::int64_t>>();
    return {[=] { *ends = tx::minmax_element(a); },
            [=] {
                return std::vector{Part(std::vector{ends->first, ends->second})};
            }};
}

Job reduce_by_key(const tx::Context& gpu, const tx::Array<float>& a) {
    const auto keys = tx::floor_divide(tx::arange(gpu, a.size()), run_length).evaluate();
    const auto runs = std::make_shared<std::pair<tx::Array<std::int32_t>, tx::Array<float>>>();
    const auto run = [=] {
        *runs = {};
        *runs = tx::reduce_by_key(keys, a);
        tx::evaluate(runs->first, runs->second);
        gpu.synchronize();
    };
    return {run, [=] { return std::vector{Part(runs->first.to_vector()), Part(runs->second.to_vector())}; }};
}

Job download(const tx::Array<float>& a) {
    const auto host = std::make_shared<std::vector<float>>(a.size());
    return {[=] { a.copy_to(*host); }, [=] { return std::vector{Part(*host)}; }};
}

Job on_gpu(const tx::Context& gpu, const std::string& name, const Inputs& inputs) {
    const tx::Array<float> a = gpu.upload(std::span(inputs.a, inputs.size));
    if (name == "sum") return to_host([=] { return tx::sum(a).item(); });
    if (name == "dot")
        return to_host([a, b = gpu.upload(std::span(inputs.b, inputs.size))] { return tx::dot(a, b).item(); });
    if (name == "norm") return to_host([=] { return tx::norm(a).item(); });
    if (name == "max") return to_host([=] { return tx::max(a).item(); });
    if (name == "min_element") return to_host([=] { return tx::argmin(a).item(); });
    if (name == "minmax_element") return minmax_element(a);
    if (name == "reduce_by_key") return reduce_by_key(gpu, a);
    if (name == "download") return download(a);
    throw tx::ArgumentError("unknown job " + name);
}

} // namespace

Job prepare(const std::string& tool, const std::string& name, const Inputs& inputs) {
    // The sum as one would write it without a library, in float64 so that it is right.
    if (tool == "loop" && name == "sum")
        return to_host([=] { return std::accumulate(inputs.a, inputs.a + inputs.size, 0.0); });

    const auto held = std::make_shared<Held>(tool);
    const Job job = on_gpu(held->gpu, name, inputs);
    return {[held, run = job.run] { run(); }, job.result};
}

} // namespace bench
