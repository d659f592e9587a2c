#include <doctest/doctest.h>
#include <texelate/plot/charts.hpp>

#include <cmath>
#include <limits>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#include <stb_image.h>

namespace plot = tx::plot;

namespace {

int pixels_of(const plot::Canvas& canvas, plot::Color color) {
    int count = 0;
    for (int y = 0; y < canvas.height(); ++y)
        for (int x = 0; x < canvas.width(); ++x) count += canvas.pixel(x, y) == color;
    return count;
}

plot::Canvas written(std::string_view text, double width = 1e9) {
    plot::Canvas canvas(200, 30);
    canvas.text({2, 15}, text, {.size = 16, .width = width});
    return canvas;
}

plot::Color cell_color(const plot::Figure& figure, int mosaic, plot::Point centre) {
    const plot::Placement& place = figure.mosaics.at(mosaic);
    return figure.canvas.pixel(place.origin.x + place.pitch * centre.x, place.origin.y + place.pitch * centre.y);
}

} // namespace

TEST_CASE("a PNG decodes to the pixels that were drawn") {
    plot::Canvas canvas(37, 21);
    canvas.cell({18, 10}, 15, true, plot::category(1));
    canvas.line({-5, 2}, {50, 30}, 2, plot::ink);
    const std::string png = canvas.png();
    int width = 0, height = 0;
    stbi_uc* pixels =
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), png.size(), &width, &height, nullptr, 3);
    REQUIRE(width * 100 + height == 3721);
    for (int i = 0; i < width * height; ++i)
        REQUIRE((canvas.pixel(i % 37, i / 37) == plot::Color{pixels[3 * i], pixels[3 * i + 1], pixels[3 * i + 2]}));
    stbi_image_free(pixels);
}

TEST_CASE("a hexagon is regular and stands on a corner") {
    plot::Canvas canvas(300, 300);
    canvas.cell({150, 150}, 201, true, plot::ink);
    CHECK(pixels_of(canvas, plot::ink) == doctest::Approx(std::sqrt(0.75) * 200 * 200).epsilon(0.005));
    CHECK((canvas.pixel(150, 37) == plot::ink));
    CHECK((canvas.pixel(47, 150) == plot::paper));
}

TEST_CASE("the colour map gets lighter all the way") {
    double before = -1;
    for (int i = 0; i <= 32; ++i) {
        const plot::Color c = plot::sequential(i / 32.0);
        const double light =
            0.2126 * std::pow(c.red, 2.2) + 0.7152 * std::pow(c.green, 2.2) + 0.0722 * std::pow(c.blue, 2.2);
        CHECK(light > before);
        before = light;
    }
    CHECK(to_text(plot::ink) == "#1f2430");
}

TEST_CASE("text may be any bytes, and stays within its width") {
    CHECK(written("é").png() != written("e").png());
    CHECK(written("Ω").png() != written("Ж").png());
    CHECK(plot::text_width("é", 16) == plot::text_width("e", 16));
    for (const char* broken : {"\xff", "\xc3", "\x80", "\xf0\x9f"})
        CHECK(written(broken).png() == written("\uFFFD").png());
    CHECK(pixels_of(written("重量"), plot::paper) < 200 * 30);
    const plot::Canvas cut = written(std::string(500, 'W'), 80);
    for (int i = 0; i < 30 * 110; ++i) REQUIRE((cut.pixel(90 + i % 110, i / 110) == plot::paper));
}

TEST_CASE("each cell has the colour of its value") {
    const plot::Mosaic mosaic{{{0, 0}, {1, 0}, {0.5, std::sqrt(0.75)}, {1.5, std::sqrt(0.75)}}, true};
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const plot::Figure heat = plot::heat_maps(
        {"Title"}, mosaic,
        {{"ramp", {2, 4, 10, nan}}, {"flat", {3e38f, 3e38f, 3e38f, 3e38f}}, {"none", {nan, nan, nan, nan}}});
    const plot::Figure kinds = plot::category_map({"Title"}, mosaic, {0, 1, 30, -1},
                                                  std::vector<std::string>(31, "a long name, too long for a cell"));
    const std::vector<double> shares{0, 0.25, 1, nan};
    for (int i = 0; i < 4; ++i) {
        CHECK((cell_color(heat, 0, mosaic.centres[i]) == plot::sequential(shares[i])));
        CHECK((cell_color(heat, 1, mosaic.centres[i]) == plot::sequential(0.5)));
        CHECK((cell_color(heat, 2, mosaic.centres[i]) == plot::blank));
        CHECK((cell_color(kinds, 0, mosaic.centres[i]) == plot::category(std::vector{0, 1, 30, -1}[i])));
    }
}

TEST_CASE("a chart copes with one value and with equal values") {
    for (const std::vector<double>& values : {std::vector<double>{3}, {0, 0, 0}, {5, 1e-30, 2}})
        CHECK(pixels_of(plot::line_chart({"Title"}, values, "x").canvas, plot::category(0)) > 30);
    CHECK(plot::rounded(0.123456) == "0.1235");
    CHECK(plot::rounded(123456.7) == "123457");
    CHECK(plot::rounded(-0.0) == "0");
}
