// Images pass between the host and the engine without leaving the GPU.
#include "host.hpp"

#include <texelate/image.hpp>
#include <texelate/ndimage.hpp>

namespace {

std::vector<float> pixels_of(const tx::Texture& texture) {
    std::vector<float> pixels(std::size_t{4} * texture.width() * texture.height());
    glBindTexture(GL_TEXTURE_2D, texture.id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, pixels.data());
    return pixels;
}

} // namespace

TEST_CASE("a host's texture is an array") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    constexpr int width = 131; // With four channels this spans pages when they are small.
    constexpr int height = 37;

    SUBCASE("in each format, though its filters leave it incomplete") {
        for (GLenum internal : {GL_R8, GL_R16F, GL_R32F, GL_RGBA8, GL_RGBA16F, GL_RGBA32F}) {
            CAPTURE(internal);
            const bool red = internal == GL_R8 || internal == GL_R16F || internal == GL_R32F;
            const bool bytes = internal == GL_R8 || internal == GL_RGBA8;
            std::vector<float> values = test::uniform(width * height * (red ? 1 : 4), internal);
            for (float& value : values)
                value = bytes ? std::round(value * 255) / 255 : std::round(value * 999) / 4 - 99;
            const GLuint id =
                test::make_texture(internal, width, height, red ? GL_RED : GL_RGBA, GL_FLOAT, values.data());
            const test::Snapshot before = test::snapshot();
            const tx::Array<float> image = tx::wrap_texture(gpu, id);
            CHECK(image.shape() == (red ? tx::Shape{height, width} : tx::Shape{height, width, 4}));
            test::check_close(image, values, bytes ? 2e-7 : 0);
            test::check_unchanged(before);
            GLint filter = 0;
            glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &filter);
            CHECK(filter == GL_NEAREST_MIPMAP_LINEAR);
        }
        CHECK(gpu.counters().bytes_uploaded == 0);
    }

    SUBCASE("that is read at each evaluation, while results keep their values") {
        const float first[] = {1, 2, 3, 4, 5, 6};
        const float second[] = {6, 5, 4, 3, 2, 10};
        GLuint id = test::make_texture(GL_R32F, 3, 2, GL_RED, GL_FLOAT, first);
        const tx::Array<float> image = tx::wrap_texture(gpu, id);
        const tx::Array<float> kept = (image + 1).evaluate();
        const tx::Array<float> pending = image + 1;
        test::check_close(image, {1, 2, 3, 4, 5, 6});
        CHECK(tx::sum(image).item() == 21);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 3, 2, GL_RED, GL_FLOAT, second);
        test::check_close(image, {6, 5, 4, 3, 2, 10});
        CHECK(tx::sum(image).item() == 30);
        test::check_close(kept, {2, 3, 4, 5, 6, 7});
        test::check_close(pending, {7, 6, 5, 4, 3, 11});
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 2, 0, GL_RED, GL_FLOAT, first);
        test::check_throws<tx::ArgumentError>([&] { tx::sum(image).item(); }, "wrap it again");
        glDeleteTextures(1, &id);
        test::check_throws<tx::ArgumentError>([&] { tx::sum(image).item(); }, "deleted");
    }

    SUBCASE("unless it cannot be") {
        const GLuint integers = test::make_texture(GL_R32I, 2, 2, GL_RED_INTEGER, GL_INT, nullptr);
        GLuint cube = 0;
        glGenTextures(1, &cube);
        glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
        const test::Snapshot before = test::snapshot();
        test::check_throws<tx::ArgumentError>([&] { tx::wrap_texture(gpu, 4321); }, "not a texture");
        test::check_throws<tx::ArgumentError>([&] { tx::wrap_texture(gpu, cube); }, "GL_TEXTURE_2D");
        test::check_throws<tx::TypeError>([&] { tx::wrap_texture(gpu, integers); }, "8-bit, half or float");
        test::check_throws<tx::ArgumentError>([&] { tx::wrap_texture(test::gpu(), integers); }, "adopt");
        test::check_unchanged(before);
    }
}

TEST_CASE("an array is a texture for the host") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    constexpr int width = 131;
    constexpr int height = 37;
    for (int channels : {1, 2, 3, 4}) {
        CAPTURE(channels);
        const std::vector<float> values = test::uniform(width * height * channels, channels, -9, 9);
        std::vector<float> expected;
        for (std::size_t at = 0; at < values.size(); at += channels) {
            const float* v = &values[at];
            const float missing = channels == 1 ? v[0] : 0;
            expected.insert(expected.end(), {v[0], channels > 1 ? v[1] : missing, channels > 2 ? v[2] : missing,
                                             channels > 3 ? v[3] : 1});
        }
        const tx::Shape shape = channels == 1 ? tx::Shape{height, width} : tx::Shape{height, width, channels};
        const test::Snapshot before = test::snapshot();
        const tx::Texture texture = tx::to_texture(gpu.upload(values, shape));
        tx::to_texture(gpu.upload(values, shape) * 2); // Later work must not touch the first.
        gpu.trim();
        test::check_unchanged(before);
        CHECK(texture.width() == width);
        CHECK(texture.height() == height);
        test::check_close(pixels_of(texture), expected);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    CHECK(gpu.counters().bytes_downloaded == 0);
    CHECK_THROWS_AS(tx::to_texture(tx::zeros(gpu, {4})), tx::ShapeError);
}

TEST_CASE("a host's texture is filtered into another, with no copy through the host") {
    const test::Host host;
    const tx::Context gpu = host.adopt();
    constexpr int width = 7, height = 5;
    const std::vector<float> values = test::uniform(4 * width * height, 1);
    const GLuint id = test::make_texture(GL_RGBA32F, width, height, GL_RGBA, GL_FLOAT, values.data());
    const tx::Texture result =
        tx::to_texture(tx::ndimage::grey_dilation(tx::image::rgb2gray(tx::wrap_texture(gpu, id)), {.size = {{1, 2}}}));
    CHECK(gpu.counters().bytes_uploaded + gpu.counters().bytes_downloaded == 0);
    const auto grey = [&](int i) {
        return 0.2125 * values[4 * i] + 0.7154 * values[4 * i + 1] + 0.0721 * values[4 * i + 2];
    };
    std::vector<double> wanted;
    for (int i = 0; i < width * height; ++i) {
        wanted.insert(wanted.end(), 3, std::max(grey(i), grey(i % width == width - 1 ? i : i + 1)));
        wanted.push_back(1);
    }
    test::check_close(pixels_of(result), wanted, 1e-6);
}
