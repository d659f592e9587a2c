// Touches each part of the installed library: arrays, algorithms, errors, tables, embedded data and the SOM.
#include <texelate/texelate.hpp>

#include <cstdio>

int main() {
    const tx::Context gpu = tx::Context::headless();
    const tx::Table iris = tx::io::parse_table(tx::asset_file("iris.csv"), "iris.csv");
    const tx::Array<float> x = gpu.upload(iris.values, {iris.rows, iris.columns()});
    const std::int64_t long_ones = tx::count_if(x, [](auto v) { return v > 7.0f; });
    const tx::som::Model model = tx::som::train(gpu, iris, {.grid = {6, 5}, .epochs = 12});
    bool refused = false;
    try {
        tx::matmul(x, x);
    } catch (const tx::ShapeError&) {
        refused = true;
    }
    std::printf("%d values above 7, quantization error %.3f\n", static_cast<int>(long_ones), model.errors.quantization);
    const bool drawn = tx::som::picture(model, "umatrix").starts_with("\x89PNG");
    return long_ones == 12 && model.errors.quantization < 0.4 && refused && drawn ? 0 : 1;
}
