// The CUDA peers: Thrust, and CUB for the sum. Usage: thrust JOB...
#include "harness.hpp"

#include <cub/device/device_reduce.cuh>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>
#include <thrust/transform_reduce.h>

#include <cmath>

using Floats = thrust::device_vector<float>;

Floats random_floats(std::int64_t size, std::uint32_t seed) {
    Floats x(size);
    thrust::tabulate(x.begin(), x.end(),
                     [=] __host__ __device__(std::int64_t i) { return bench::random_value(i, seed); });
    return x;
}

template <class Iterator> double checksum(Iterator first, Iterator last) {
    return std::sqrt(thrust::transform_reduce(
        first, last, [] __host__ __device__(float v) -> double { return double(v) * v; }, 0.0,
        cuda::std::plus<double>()));
}

void run(const bench::Job& job) {
    const std::int64_t size = std::int64_t{1} << job.sizes[0];
    const Floats a = random_floats(size, 1);
    const Floats b = random_floats(size, 2);
    double value = 0;
    auto time = [&](const char* tool, const auto& call) {
        const double seconds = bench::median_seconds([&] { value = static_cast<double>(call()); });
        bench::report(tool, job.text, seconds, value);
    };
    auto square = [] __host__ __device__(float v) -> float { return v * v; };
    auto large = [] __host__ __device__(float v) -> bool { return v > 0.5f; };
    auto small = [] __host__ __device__(float v) -> bool { return v < 2; };
    auto axpy = [] __host__ __device__(float x, float y) -> float { return 2 * x + y; };

    if (job.name == "sum") {
        time("Thrust", [&] { return thrust::reduce(a.begin(), a.end()); });
        Floats total(1);
        std::size_t bytes = 0;
        cub::DeviceReduce::Sum(nullptr, bytes, a.data().get(), total.data().get(), size);
        thrust::device_vector<char> scratch(bytes);
        time("CUB", [&] {
            cub::DeviceReduce::Sum(scratch.data().get(), bytes, a.data().get(), total.data().get(), size);
            return float(total[0]);
        });
    } else if (job.name == "dot") {
        time("Thrust", [&] { return thrust::inner_product(a.begin(), a.end(), b.begin(), 0.0f); });
    } else if (job.name == "norm") {
        time("Thrust", [&] {
            return std::sqrt(thrust::transform_reduce(a.begin(), a.end(), square, 0.0f, cuda::std::plus<float>()));
        });
    } else if (job.name == "count_if") {
        time("Thrust", [&] { return thrust::count_if(a.begin(), a.end(), large); });
    } else if (job.name == "min_element") {
        time("Thrust", [&] { return thrust::min_element(a.begin(), a.end()) - a.begin(); });
    } else if (job.name == "minmax_element") {
        time("Thrust", [&] {
            const auto ends = thrust::minmax_element(a.begin(), a.end());
            return (ends.first - a.begin()) + (ends.second - a.begin());
        });
    } else if (job.name == "all_of") {
        time("Thrust", [&] { return thrust::all_of(a.begin(), a.end(), small); });
    } else if (job.name == "axpy") {
        Floats c(size);
        const double seconds = bench::median_seconds([&] {
            thrust::transform(a.begin(), a.end(), b.begin(), c.begin(), axpy);
            cudaDeviceSynchronize();
        });
        bench::report("Thrust", job.text, seconds, checksum(c.begin(), c.end()));
    } else if (job.name == "reduce_by_key") {
        thrust::device_vector<int> keys(size), firsts(size / 100 + 1);
        thrust::tabulate(keys.begin(), keys.end(), [] __host__ __device__(std::int64_t i) { return int(i / 100); });
        Floats sums(firsts.size());
        const double seconds = bench::median_seconds(
            [&] { thrust::reduce_by_key(keys.begin(), keys.end(), a.begin(), firsts.begin(), sums.begin()); });
        bench::report("Thrust", job.text, seconds, checksum(sums.begin(), sums.end()));
    }
}

int main(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) run(bench::Job(argv[i]));
}
