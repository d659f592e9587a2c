// The jobs that Texelate offers only in C++, with a back end as the tool; and a plain loop on one core.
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

Job on_gpu(const tx::Context& gpu, const std::string& name, const tx::Array<float>& a) {
    if (name == "minmax_element") return minmax_element(a);
    if (name == "reduce_by_key") return reduce_by_key(gpu, a);
    if (name == "download") return download(a);
    throw tx::ArgumentError("unknown job " + name);
}

} // namespace

Job prepare(const std::string& tool, const std::string& name, const Inputs& inputs) {
    const std::span values(inputs.a, inputs.size);
    // The sum as one would write it without a library, in float64 so that it is right.
    if (tool == "loop" && name == "sum")
        return to_host([=] { return std::accumulate(values.begin(), values.end(), 0.0); });

    const auto held = std::make_shared<Held>(tool);
    const Job job = on_gpu(held->gpu, name, held->gpu.upload(values));
    return {[held, run = job.run] { run(); }, job.result};
}

} // namespace bench
