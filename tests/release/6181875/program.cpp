// A program written against release 6181875. It includes every header that the release installs, and uses its names.
// Usage: program THIS_FOLDER SCRATCH_FOLDER
#include <texelate/algorithm/group.hpp>
#include <texelate/algorithm/reduce.hpp>
#include <texelate/algorithm/scan.hpp>
#include <texelate/algorithm/search.hpp>
#include <texelate/algorithm/select.hpp>
#include <texelate/algorithm/sort.hpp>
#include <texelate/array/array.hpp>
#include <texelate/array/creation.hpp>
#include <texelate/array/elementwise.hpp>
#include <texelate/array/glsl.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/array/pairwise.hpp>
#include <texelate/array/reductions.hpp>
#include <texelate/array/texture.hpp>
#include <texelate/array/tracing.hpp>
#include <texelate/core/assets.hpp>
#include <texelate/core/device.hpp>
#include <texelate/core/dtype.hpp>
#include <texelate/core/error.hpp>
#include <texelate/core/memory.hpp>
#include <texelate/core/shape.hpp>
#include <texelate/core/table.hpp>
#include <texelate/core/text.hpp>
#include <texelate/core/version.hpp>
#include <texelate/expr/operations.hpp>
#include <texelate/io/codebook.hpp>
#include <texelate/io/matrix_market.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/io/read.hpp>
#include <texelate/io/tiles.hpp>
#include <texelate/io/write.hpp>
#include <texelate/linalg/dense.hpp>
#include <texelate/linalg/error.hpp>
#include <texelate/linalg/solvers.hpp>
#include <texelate/linalg/sparse.hpp>
#include <texelate/runtime/context.hpp>
#include <texelate/som/grid.hpp>
#include <texelate/som/model.hpp>
#include <texelate/som/options.hpp>
#include <texelate/som/som.hpp>
#include <texelate/som/trainer.hpp>
#include <texelate/stream/reduce.hpp>
#include <texelate/stream/tiles.hpp>
#include <texelate/texelate.hpp>

#include <cmath>
#include <filesystem>
#include <iostream>

namespace {

namespace la = tx::linalg;
namespace som = tx::som;
using Floats = tx::Array<float>;

int failures = 0;

void expect(bool holds, int line = __builtin_LINE()) {
    if (holds) return;
    ++failures;
    std::cerr << __FILE__ ":" << line << ": this no longer holds\n";
}

template <class T>
void expect(const std::vector<T>& found, const std::vector<double>& wanted, int line = __builtin_LINE()) {
    const auto close = [](double a, double b) { return std::abs(a - b) <= 1e-4 * (1 + std::abs(b)); };
    expect(std::equal(found.begin(), found.end(), wanted.begin(), wanted.end(), close), line);
}

template <class T>
void expect(const tx::Array<T>& found, const std::vector<double>& wanted, int line = __builtin_LINE()) {
    expect(found.to_vector(), wanted, line);
}

template <class Error, class Call> void expect_error(const Call& call, int line = __builtin_LINE()) {
    try {
        call();
        expect(false, line);
    } catch (const Error&) {
    }
}

void contexts(const tx::Context& gpu) {
    const tx::DeviceInfo& device = gpu.device();
    expect(tx::devices().at(device.index).renderer == device.renderer && !tx::version().empty());
    expect(tx::parse_backend(tx::to_text(gpu.backend())) == gpu.backend());
    const tx::Limits limits{.texture_side = 64, .samplers = 12, .programs = 9, .memory_bytes = 1 << 24};
    const tx::Context small = tx::Context::headless({tx::Backend::fragment, device.index, limits, true});
    const tx::Context::Scope scope = small.scope();
    expect(small.upload({1.f, 2.f}) + 1, {2, 3});
    const tx::Counters counters = small.counters();
    expect(counters.passes == 1 && counters.bytes_uploaded == 8 && small.limits().page_elements() == 4 * 64 * 64);
    small.synchronize();
    small.trim();
    small.inject(tx::Fault::out_of_memory, 2);
    expect_error<tx::OutOfMemoryError>([&] { small.upload({1.f}); });
    expect_error<tx::ArgumentError>([&] { tx::wrap_texture(small, 1); });
}

void arrays(const tx::Context& gpu) {
    Floats x = gpu.upload(std::vector<double>{3, 1, 4, 1, 5, 9}, {2, 3});
    expect(x.shape() == tx::Shape{2, 3} && x.rank() == 2 && x.size() == 6 && x.dtype() == tx::DType::float32);
    expect(tx::where(x > 2 && x != 5, tx::sqrt(tx::square(x)), -x % 2), {3, 1, 4, 1, 1, 9});
    expect(tx::clip(tx::log(tx::exp(x)), 2, 4), {3, 2, 4, 2, 4, 4});
    expect((x.astype<std::int32_t>() << 1) ^ 1, {7, 3, 9, 3, 11, 19});
    expect(tx::concatenate({tx::arange<float>(gpu, 2), tx::linspace(gpu, 0, 1, 3)}), {0, 1, 0, 0.5, 1});
    expect(tx::eye(gpu, 2) + tx::ones(gpu, {2}) + tx::zeros(gpu, {1}) + tx::full(gpu, {2, 1}, 0.5),
           {2.5, 1.5, 1.5, 2.5});
    expect(tx::transpose(tx::slice(x, {{}, {.step = -2}})), {4, 9, 3, 1});
    expect(tx::take(x, gpu.upload({-1, 3}), {.axis = 1, .bounds = tx::Bounds::wrap}), {4, 3, 9, 1});
    expect(tx::roll(tx::at(x, 1), 1, 0), {9, 1, 5});
    expect(tx::random_bits(gpu, {1}, 0).item() == 0x6627e8d5);

    expect(tx::sum(x, {.axis = 0, .keepdims = true}), {4, 6, 13});
    expect(tx::sum(x, {.axis = {0, 1}}), {23});
    expect(tx::max(x, tx::ReduceOptions{.axis = 1}), {4, 9});
    expect(tx::var(x, {.axis = 0, .ddof = 1}), {2, 8, 12.5});
    expect(tx::norm(x, {.ord = 1, .axis = 1}), {8, 15});
    expect(tx::nanmean(tx::where(x > 8, NAN, x)), {2.8});
    expect(tx::argmin(x, {.axis = 1}), {1, 0});
    const tx::Int64Array count = tx::count_nonzero(x > 1);
    expect(count.item() == 4 && count.astype<std::int32_t>().item() == 4 && count.astype<float>().item() == 4);
    expect(tx::sum(gpu.upload({2'000'000'000, 2'000'000'000})).item() == 4'000'000'000);
    expect(!tx::explain(tx::dot(x, x)).empty());

    const tx::GlslFunction<float> scale("float scale(float x, int n) { return x * float(n); }", "scale.glsl");
    const tx::GlslReducer<float> most("float combine(float a, float b) { return max(a, b); }");
    expect(most(scale(x, 2), {.axis = 1}), {8, 18});
    const tx::Nearest near = tx::nearest(x, tx::roll(x, 1, 0), {.metric = tx::Metric::manhattan});
    expect(near.index, {1, 0});
    expect(tx::pairwise(x, x, tx::Pairing::chebyshev), {0, 5, 5, 0});
    x.assign({{0, 1}}, tx::zeros(gpu, {1, 3}));
    expect(x.evaluated() && Floats(tx::dynamic::sum(tx::AnyArray(x))).item() == 15);
    expect_error<tx::ShapeError>([&] { tx::reshape(x, {4}); });
}

void algorithms(const tx::Context& gpu) {
    const Floats x = gpu.upload({3.f, 1.f, 4.f, 1.f, 5.f});
    const auto large = [](auto v) { return v > 3; };
    expect(tx::reduce(x, 1.f, tx::multiplies) == 60 && tx::inner_product(x, x) == 52);
    expect(tx::count_if(x, large) == 2 && tx::any_of(x, large) && tx::find_if(x, large) == 2 && !tx::is_sorted(x));
    const auto [least, greatest] = tx::minmax_element(x);
    expect(least == 1 && greatest == 4 && tx::max_element_by_key(x, -x).value == -5);
    expect(tx::exclusive_scan(x), {0, 3, 4, 8, 9});
    expect(tx::inclusive_scan(x, tx::multiplies), {3, 3, 12, 12, 60});
    expect(tx::copy_if(x, large), {4, 5});
    expect(tx::argsort(x), {1, 3, 0, 2, 4});
    expect(tx::top_k(x, 2).values, {5, 4});
    expect(tx::searchsorted(tx::sort(x), x), {2, 0, 3, 0, 4});
    const auto keys = gpu.upload({0, 0, 1, 1, 1});
    expect(tx::reduce_by_key(keys, x).second, {4, 10});
    expect(tx::Groups(keys, 2).sum(x), {4, 10});
    expect(tx::histogram(x, 2, 0, 6).counts, {2, 3});
}

void linear_algebra(const tx::Context& gpu) {
    const Floats a = gpu.upload({2.f, 1.f, 1.f, 2.f}, {2, 2}), b = gpu.upload({4.f, 5.f});
    expect(tx::matmul(a, a, {.transpose_a = true}), {5, 4, 4, 5});
    expect(la::solve(a, b), {1, 2});
    const auto [permutation, l, u] = la::lu(a);
    expect(la::lu_solve({permutation, l, u}, b), {1, 2});
    const auto [x, residuals, rank, singular_values] = la::lstsq(a, b);
    expect(x, {1, 2});
    expect(rank == 2 && std::abs(la::det(a) - 3) < 1e-5);
    expect(la::eigh(a).eigenvalues, {1, 3});
    expect(la::svd(a, la::Factors::complete).s, {3, 1});
    expect_error<la::NotPositiveDefiniteError>([&] { la::cholesky(-a); });
    const la::CsrMatrix sparse(gpu, tx::io::Triplets{2, 2, {0, 0, 1, 1}, {0, 1, 0, 1}, {2, 1, 1, 2}});
    const la::Solution found = la::cg(sparse, b, {.rtol = 1e-6, .preconditioner = la::jacobi(sparse)});
    expect(found.converged() && found.stop == la::Stop::converged);
    expect(found.x, {1, 2});
}

void files(const tx::Context& gpu, const std::string& scratch) {
    const tx::Table table = tx::io::parse_table("a;b;c\n1,5;2;x\n3;none;y\n", "t.csv",
                                                {.delimiter = ';', .missing = {"none"}, .text = {"c"}});
    expect(table.rows == 2 && table.find("b") == 1 && table.find_text("c")->values[1] == "y" && table.values[0] == 1.5);
    const auto tiles = tx::io::table_tiles(table);
    expect(tx::stream::reduce(gpu, tx::stream::Reduction::sum, *tiles, {.axis = 0, .skip_nan = true}).floats, {4.5, 2});
    tx::io::write_npy(scratch + "/x.npy", std::vector<float>{1, 2}, {2});
    expect(tx::io::read_npy(scratch + "/x.npy").values, {1, 2});
    tx::io::write_wts(scratch + "/x.wts", {1, 2, 1, {7, 8}});
    expect(tx::io::read_codebook(scratch + "/x.wts").values, {7, 8});
    tx::io::write_bm(scratch + "/x.bm", 1, 2, std::vector<std::int32_t>{1, 0});
    expect(tx::io::csv_field("a,b") == "\"a,b\"" && !tx::asset_file("iris.csv").empty());
    expect_error<tx::FileError>([&] { tx::io::read_table(scratch + "/none.csv"); });
}

void maps(const tx::Context& gpu, const std::string& stored, const std::string& scratch) {
    const som::Model model = som::load(stored + "/model");
    const som::Grid grid{3, 4, som::Lattice::hex};
    expect(model.grid() == grid && model.samples == 120 && model.features.at(2) == "mass");
    expect(model.labels.at(2) == "c\303\250dre");
    expect(model.codebook == tx::io::read_npy(stored + "/model/codebook.npy").values);
    const som::Mapping mapping = som::map(gpu, model, *som::open_for(model, stored + "/trees.csv"));
    expect(mapping.bmus == model.bmus && std::abs(mapping.errors.quantization - model.errors.quantization) < 1e-5);
    expect(som::deserialize(som::serialize(model)).node_labels == model.node_labels);
    expect(som::picture(model, "umatrix").substr(1, 3) == "PNG" && !som::report(model).empty());
    som::export_file(model, scratch + "/map.cod");

    // The checkpoint holds the first four epochs of the run that made the model.
    std::filesystem::copy(stored + "/model.checkpoint", scratch + "/model.checkpoint");
    std::filesystem::copy(stored + "/model", scratch + "/model");
    int first_epoch = 10;
    const som::Control control{.progress =
                                   [&](const som::Progress& now) {
                                       if (now.stage == som::Stage::training)
                                           first_epoch = std::min(first_epoch, now.epoch);
                                       return true;
                                   },
                               .checkpoint = scratch + "/model.checkpoint",
                               .resume = true};
    const auto rows = tx::io::open_tiles(stored + "/trees.csv", {.text = {"kind"}});
    som::train_into(scratch + "/model", gpu, *rows, {.grid = grid, .scaling = som::Scaling::zscore, .label = "kind"},
                    control);
    expect(first_epoch >= 4);
    expect(som::load(scratch + "/model").codebook, {model.codebook.begin(), model.codebook.end()});

    const Floats samples = gpu.upload({0.f, 1.f, 10.f, 11.f}, {4, 1});
    som::Trainer trainer(samples, {1, 2}, gpu.upload({2.f, 8.f}, {2, 1}), {.kernel = som::Kernel::bubble});
    trainer.epoch(0.5);
    expect(trainer.codebook(), {0.5, 10.5});
    expect(trainer.bmus(), {0, 0, 1, 1});
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const tx::Context gpu = tx::Context::headless();
    contexts(gpu);
    arrays(gpu);
    algorithms(gpu);
    linear_algebra(gpu);
    files(gpu, argv[2]);
    maps(gpu, argv[1], argv[2]);
    return failures > 0;
}
