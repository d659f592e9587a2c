// Running the kernels of shaders/som/ for one map, and keeping a long job stoppable.
#pragma once

#include <texelate/array/kernel.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/som/grid.hpp>

#include <functional>
#include <span>

namespace tx::som::detail {

/// The text of a file in shaders/som/, which is compiled into the library.
std::string_view kernel_file(std::string_view path);

/// The columns of an Eigen matrix as the rows of an array, which is how they lie in memory.
Array<float> upload_columns(const Context& gpu, const auto& matrix) {
    return gpu.upload(std::span(matrix.data(), matrix.size()), {matrix.cols(), matrix.rows()});
}

/// A kernel of shaders/som/ and its inputs so far.
struct Call {
    /// Sets an input to a number or an array. No array leaves it as it is.
    Call& with(const char* input, const auto& value) { return set({input, value}); }
    /// The same for padded rows, which the kernel reads as groups of four, with one fetch each.
    Call& with_rows(const char* input, const Array<float>& x) {
        return x.has_value() ? with(input, reshape(x, {-1, x.shape()[-1] / 4, 4})) : *this;
    }
    /// The lazy results, with `work` as in KernelOptions.
    template <Element R = float, Element... More> auto run(const Shape& shape, std::int64_t work = 16) const {
        return tx::detail::typed<R, More...>(name, kernel(work)(gpu, shape, inputs));
    }

    Call& set(const KernelInput& input);
    const dynamic::Kernel& kernel(std::int64_t work) const;

    Context gpu;
    std::string name;
    std::vector<KernelInput> inputs;
};

class Runner {
public:
    Runner(Context context, const Grid& map);

    /// Begins a call of shaders/som/NAME.glsl. It has the grid, and for each input that a caller may leave out a
    /// stand-in that changes nothing, so one program serves every use of a kernel.
    Call call(const std::string& name) const;

    /// Announces so many multiply-adds. Passes queue up on the GPU, so a poll means little unless the host also waits
    /// for them: if about a second's worth is queued by then, it first waits for that and polls.
    void before(double work);
    /// The same for a pass that reads and writes so many elements.
    void before_pass(std::int64_t elements) { before(64.0 * static_cast<double>(elements)); }
    /// The multiply-adds of about a second.
    double work_between_polls() const;
    /// The most elements that a temporary array should have.
    std::int64_t room() const { return std::min<std::int64_t>(1 << 24, gpu.limits().memory_bytes / 64); }
    /// The most elements that each of two inputs may have beside two small ones, as a pass reads only so many pages.
    std::int64_t readable() const { return (gpu.limits().samplers - 2) / 2 * gpu.limits().page_elements(); }

    Context gpu;
    Grid grid;
    /// It may throw to stop the job. Without one, nothing waits.
    std::function<void()> poll;

private:
    std::vector<KernelInput> stand_ins_;
    double queued_ = 0;
};

} // namespace tx::som::detail
