#include <texelate/som/detail/runner.hpp>

#include <texelate/core/text.hpp>

#include <bit>
#include <map>
#include <mutex>

namespace tx::som::detail {

Call& Call::set(const KernelInput& input) {
    if (!input.value.has_value()) return *this;
    const auto place = std::ranges::find(inputs, input.name, &KernelInput::name);
    (place == inputs.end() ? inputs.emplace_back(input) : *place) = input;
    return *this;
}

// A kernel's source is read only once. It follows floats.glsl, and may include other files of its folder.
const dynamic::Kernel& Call::kernel(std::int64_t work) const {
    static std::mutex mutex;
    static std::map<std::pair<std::string, std::int64_t>, dynamic::Kernel> kernels;
    const std::lock_guard lock(mutex);
    work = std::bit_ceil(static_cast<std::uint64_t>(std::min<std::int64_t>(work, 1 << 30)));
    if (const auto found = kernels.find({name, work}); found != kernels.end()) return found->second;
    std::string source = concat(kernel_file("floats.glsl"), kernel_file(name + ".glsl"));
    constexpr std::string_view include = "#include \"";
    for (std::size_t at = 0; (at = source.find(include, at)) != std::string::npos;) {
        const std::size_t first = at + include.size(), end = source.find('"', first);
        source.replace(at, end + 1 - at, kernel_file(source.substr(first, end - first)));
    }
    return kernels.try_emplace({name, work}, source, KernelOptions{.name = "som/" + name, .work = work}).first->second;
}

Runner::Runner(Context context, const Grid& map) : gpu(std::move(context)), grid(map) {
    grid.check();
    // An index beyond an edge reads the edge, so one texel stands for any array.
    const auto zeros = [&](const Shape& shape) { return gpu.upload(std::vector<float>(4), shape); };
    const auto stand_in = [&](std::initializer_list<const char*> names, const AnyArray& value) {
        for (const char* name : names) stand_ins_.emplace_back(name, value);
    };
    stand_in({"weights"}, gpu.upload({1.0f}, {1, 1}));
    stand_in({"centre"}, zeros({4}));
    stand_in({"earlier", "short_sums", "long_sums"}, zeros({1, 1, 4}));
    stand_in({"exclude", "second", "order"}, gpu.upload({-1}));
    stand_ins_.emplace_back("gaps", false);
}

Call Runner::call(const std::string& name) const {
    Call call{gpu, name, {{"rows", grid.rows}, {"cols", grid.cols}}};
    call.with("hex", grid.lattice == Lattice::hex).with("toroid", grid.toroid);
    const std::string_view text = kernel_file(name + ".glsl");
    for (const KernelInput& input : stand_ins_)
        if (text.find(input.name) != std::string_view::npos) call.set(input);
    return call;
}

double Runner::work_between_polls() const {
    return std::min(gpu.device().software ? 0x1p32 : 0x1p42, static_cast<double>(gpu.limits().pass_work));
}

void Runner::before(double work) {
    if (poll && queued_ > 0 && queued_ + work > work_between_polls()) {
        gpu.synchronize();
        queued_ = 0;
        poll();
    }
    queued_ += work;
}

} // namespace tx::som::detail
