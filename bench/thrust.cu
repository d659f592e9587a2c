// The CUDA peers, Thrust and CUB. Neither allocates in a timed call, and CUB writes a number straight to the host.
#include "native.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

using Add = cuda::std::plus<>;
using Pair = thrust::tuple<float, float>;

struct Square {
    __host__ __device__ float operator()(float v) const { return v * v; }
};
struct Product {
    __host__ __device__ float operator()(Pair p) const { return thrust::get<0>(p) * thrust::get<1>(p); }
};
struct OverHalf {
    __host__ __device__ int operator()(float v) const { return v > 0.5f; }
};
struct Axpy {
    __host__ __device__ float operator()(float x, float y) const { return 2 * x + y; }
};
struct Key {
    __host__ __device__ int operator()(std::int64_t i) const { return static_cast<int>(i / run_length); }
};

void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(status));
}

/// The memory of the job in hand. To Thrust it is an allocator that keeps what it is given back.
class Memory {
public:
    using value_type = char;

    Memory() { check(cudaMallocHost(&pinned_, 16)); }
    Memory(const Memory&) = delete;
    ~Memory() {
        for (const auto& block : sizes_) cudaFree(block.first);
        cudaFreeHost(pinned_);
    }

    char* allocate(std::size_t bytes) {
        if (auto idle = idle_.extract(bytes)) return idle.mapped();
        char* block = nullptr;
        check(cudaMalloc(&block, bytes));
        sizes_[block] = bytes;
        return block;
    }
    void deallocate(char* block, std::size_t) { idle_.emplace(sizes_.at(block), block); }

    template <class T> T* array(std::int64_t size) { return reinterpret_cast<T*>(allocate(size * sizeof(T))); }

    /// One of two places on the host that the GPU can write.
    template <class T> T* pinned(int place = 0) { return reinterpret_cast<T*>(pinned_ + place); }

private:
    std::map<char*, std::size_t> sizes_;
    std::multimap<std::size_t, char*> idle_;
    std::int64_t* pinned_ = nullptr;
};

/// The GPU's copy of an input, which is kept for the next job.
class Upload {
public:
    const float* of(const float* values, std::int64_t size) {
        if (!values) return nullptr;
        if (values == source_ && size == size_) return copy_;
        source_ = nullptr;
        check(cudaFree(std::exchange(copy_, nullptr)));
        check(cudaMalloc(&copy_, size * sizeof(float)));
        check(cudaMemcpy(copy_, values, size * sizeof(float), cudaMemcpyHostToDevice));
        source_ = values;
        size_ = size;
        return copy_;
    }

private:
    const float* source_ = nullptr;
    std::int64_t size_ = 0;
    float* copy_ = nullptr;
};

template <class T> Part fetched(const T* values, std::int64_t size) {
    std::vector<T> host(size);
    check(cudaMemcpy(host.data(), values, size * sizeof(T), cudaMemcpyDeviceToHost));
    return Part(std::move(host));
}

/// The keys of reduce_by_key, and room for its result.
struct Runs {
    Runs(Memory& memory, int n)
        : keys(memory.array<int>(n)), firsts(memory.array<int>(n / run_length + 1)),
          sums(memory.array<float>(n / run_length + 1)), count(memory.pinned<int>()) {
        thrust::tabulate(thrust::device, keys, keys + n, Key{});
    }
    std::vector<Part> operator()() const { return {fetched(firsts, *count), fetched(sums, *count)}; }

    int* keys;
    int* firsts;
    float* sums;
    int* count;
};

Job with_thrust(const std::string& name, Memory& memory, const float* a, const float* b, int n) {
    const auto on = [&memory] { return thrust::cuda::par_nosync(memory); };
    if (name == "sum") return to_host([=] { return thrust::reduce(on(), a, a + n); });
    if (name == "dot") return to_host([=] { return thrust::inner_product(on(), a, a + n, b, 0.0f); });
    if (name == "norm")
        return to_host([=] { return std::sqrt(thrust::transform_reduce(on(), a, a + n, Square{}, 0.0f, Add{})); });
    if (name == "max") return to_host([=] { return thrust::reduce(on(), a, a + n, -INFINITY, cuda::maximum<>{}); });
    if (name == "count_if") return to_host([=] { return thrust::count_if(on(), a, a + n, OverHalf{}); });
    if (name == "min_element") return to_host([=] { return thrust::min_element(on(), a, a + n) - a; });
    if (name == "minmax_element") {
        std::int64_t* places = memory.pinned<std::int64_t>();
        const auto run = [=] {
            const auto ends = thrust::minmax_element(on(), a, a + n);
            places[0] = ends.first - a;
            places[1] = ends.second - a;
        };
        return {run, [=] { return std::vector<Part>{Part(std::vector<std::int64_t>(places, places + 2))}; }};
    }
    if (name == "axpy") {
        float* c = memory.array<float>(n);
        const auto run = [=] {
            thrust::transform(on(), a, a + n, b, c, Axpy{});
            check(cudaStreamSynchronize(nullptr));
        };
        return {run, [=] { return std::vector<Part>{fetched(c, n)}; }};
    }
    if (name != "reduce_by_key") throw std::invalid_argument("Thrust has no job " + name);
    const Runs runs(memory, n);
    const auto run = [=] {
        const auto ends = thrust::reduce_by_key(on(), runs.keys, runs.keys + n, a, runs.firsts, runs.sums);
        *runs.count = static_cast<int>(ends.first - runs.firsts);
        check(cudaStreamSynchronize(nullptr));
    };
    return {run, runs};
}

/// Gives a CUB call the temporary storage that it asks for, and returns a function that makes it and waits.
template <class F> auto with_storage(Memory& memory, F call) {
    std::size_t wanted = 0;
    check(call(nullptr, wanted));
    return [call, wanted, storage = memory.allocate(wanted)] {
        std::size_t bytes = wanted;
        check(call(storage, bytes));
        check(cudaStreamSynchronize(nullptr));
    };
}

Job with_cub(const std::string& name, Memory& memory, const float* a, const float* b, int n) {
    using Reduce = cub::DeviceReduce;
    using Bytes = std::size_t&;
    float* value = memory.pinned<float>();
    const auto number = [&](auto* place, auto call) {
        return to_host([place, run = with_storage(memory, call)] { return run(), *place; });
    };
    if (name == "sum") return number(value, [=](void* s, Bytes bytes) { return Reduce::Sum(s, bytes, a, value, n); });
    if (name == "max") return number(value, [=](void* s, Bytes bytes) { return Reduce::Max(s, bytes, a, value, n); });
    if (name == "dot") {
        const auto products = thrust::make_transform_iterator(thrust::make_zip_iterator(a, b), Product{});
        return number(value, [=](void* s, Bytes bytes) { return Reduce::Sum(s, bytes, products, value, n); });
    }
    if (name == "norm") {
        const auto run = with_storage(memory, [=](void* s, Bytes bytes) {
            return Reduce::TransformReduce(s, bytes, a, value, n, Add{}, Square{}, 0.0f);
        });
        return to_host([=] { return run(), std::sqrt(*value); });
    }
    if (name == "count_if") {
        int* count = memory.pinned<int>();
        return number(count, [=](void* s, Bytes bytes) {
            return Reduce::TransformReduce(s, bytes, a, count, n, Add{}, OverHalf{}, 0);
        });
    }
    if (name == "min_element") {
        std::int64_t* place = memory.pinned<std::int64_t>(1);
        return number(place, [=](void* s, Bytes bytes) { return Reduce::ArgMin(s, bytes, a, value, place, n); });
    }
    if (name == "sort") {
        float* sorted = memory.array<float>(n);
        const auto sort = [=](void* s, Bytes bytes) { return cub::DeviceRadixSort::SortKeys(s, bytes, a, sorted, n); };
        return {with_storage(memory, sort), [=] { return std::vector<Part>{fetched(sorted, n)}; }};
    }
    if (name != "reduce_by_key") throw std::invalid_argument("CUB has no job " + name);
    const Runs runs(memory, n);
    const auto reduce = [=](void* s, Bytes bytes) {
        return Reduce::ReduceByKey(s, bytes, runs.keys, runs.firsts, a, runs.sums, runs.count, Add{}, n);
    };
    return {with_storage(memory, reduce), runs};
}

} // namespace

Job prepare(const std::string& tool, const std::string& name, const Inputs& inputs) {
    if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
        throw std::runtime_error("absent");
    const auto memory = std::make_shared<Memory>();
    static Upload first, second;
    const float* a = first.of(inputs.a, inputs.size);
    const float* b = second.of(inputs.b, inputs.size);
    const Job job = (tool == "CUB" ? with_cub : with_thrust)(name, *memory, a, b, static_cast<int>(inputs.size));
    return {[memory, run = job.run] { run(); }, job.result};
}

} // namespace bench
