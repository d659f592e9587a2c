// The kernel playground: a kernel and a reducer in GLSL, compiled as they are typed.
#include "app/chart.hpp"
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "scenes/editor.hpp"
#include "support/files.hpp"
#include "support/picture.hpp"

#include <texelate/texelate.hpp>

#include <cstring>

namespace demo {
namespace {

constexpr const char* kernel_legend = "picture_vec3(i, j), last_vec3(i, j)  // colours\n"
                                      "picture(i, j, c), last(i, j, c)  // one channel\n"
                                      "picture_at(y, x, c), last_at  // between pixels\n"
                                      "side, time, frame, mouse_i, mouse_j, pressed";

// The last function of a text, if that is a map of x, y and t.
std::optional<tx::dynamic::GlslFunction> map_of_place(const std::string& text) {
    try {
        const tx::dynamic::GlslFunction function(text, "map");
        return function.parameter_types().size() == 3 ? std::optional(function) : std::nullopt;
    } catch (const tx::CompileError&) {
        return std::nullopt; // The text is then read as a kernel, which names any mistake.
    }
}

class Playground : public Demo {
public:
    explicit Playground(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void resume() override {
        map_text_.drafts.resume();
        reducer_text_.drafts.resume();
    }

    // The text stays as it is, so a reset never loses work. One that was stopped gets another try.
    void reset() override {
        time_ = 0;
        clear_feedback();
        map_text_.edited |= !map_;
        reducer_text_.edited |= !reducer_;
    }

    bool step() override {
        time_ += speed_ / 30;
        if (values_.has_value()) last_ = values_, ++frame_;
        return true;
    }

    // Only step() moves the feedback on, so typing in a paused playground draws the same frame again.
    void refresh() override {
        if (!picture_.has_value() || picture_.shape()[0] != side_) make_picture();
        const auto make = [&](const std::string& text) {
            Map map = make_map(text);
            // A loop that never ends meets llvmpipe's cap at once in a corner, but takes seconds over a whole frame.
            tx::evaluate(map(8));
            return map;
        };
        map_text_.run(map_, make, [&](const Map& map) {
            show_values(tx::Array<float>(tx::dynamic::astype(map(side_), tx::DType::float32)));
        });
        if (!values_.has_value()) return;
        reducer_text_.run(
            reducer_, [](const std::string& text) { return tx::GlslReducer<float>(text, "reducer"); },
            [&](const tx::GlslReducer<float>& reducer) { reduce(reducer); });
    }

    void open(const std::string& path) override {
        std::string text(64 * 1024, '\0');
        std::FILE* file = std::fopen(path.c_str(), "rb");
        if (!file) throw tx::FileError("cannot read " + path + ": " + std::strerror(errno));
        const std::size_t size = std::fread(text.data(), 1, text.size(), file);
        std::fclose(file);
        wants_refresh = true;
        if (text.starts_with("\x89PNG") || text.starts_with("\xFF\xD8\xFF")) {
            const Picture picture = load_picture(path, 4096);
            dropped_ = gpu_.upload(picture.rgb, {picture.height, picture.width, 3});
            picture_ = {};
            return;
        }
        if (size == 0 || text.find('\0') != size)
            throw tx::FileError(path + " is not a text file of less than 64 KiB, a PNG or a JPEG");
        text.resize(size);
        std::erase(text, '\r');
        Editor& editor = text.find("combine") == std::string::npos ? map_text_ : reducer_text_;
        editor.drafts.add("dropped", text);
        show_chosen(editor);
    }

    void controls(Controls& ui) override {
        for (auto [label, editor] : {std::pair{"Map", &map_text_}, {"Reducer", &reducer_text_}})
            if (ui.choice(label, editor->drafts.chosen, editor->drafts.names())) show_chosen(*editor);
        map_text_.edited |= ui.choice("Edge", edge_, edges_);
        wants_refresh |= ui.slider("Side", side_, 8, 1024);
        ui.slider("Speed", speed_, 0, 4);
        ui.figure("Time", time_, "%.2f");
        if (map_) ui.figure("Least value", range_.at(0)), ui.figure("Greatest value", range_.at(1));
        if (reducer_) ui.figure("All reduced", result_, "%.7g");
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        Rect left = area.cut_left(0.56f * area.width, em());
        Rect inputs = caption(left.cut_top(6.6f * em(), em() / 2), "What the kernel can read");
        canvas.image(inputs.cut_left(inputs.height, em() / 2).square(), thumbnail_, {.smooth = true});
        code_pane(canvas, "inputs", inputs, kernel_legend);
        map_text_.show(
            ui, canvas,
            caption(left.cut_top(0.57f * left.height, em() / 2), "The map: a kernel that runs for each pixel"));
        reducer_text_.show(ui, canvas, caption(left, "The reducer: folds many elements into one"));
        wants_refresh |= map_text_.edited || (values_.has_value() && reducer_text_.edited);

        area = caption(area, "The kernel's values (grey is NaN or infinite)");
        const Rect result = area.cut_top(std::min(area.width, 0.66f * area.height), em() / 2).square();
        canvas.image(result, shown_, {.palette = palette_, .smooth = side_ >= 128});
        const Pointer mouse = ui.pointer("result", result);
        wants_refresh |= mouse.held != mouse_.held || mouse.moved.x != 0 || mouse.moved.y != 0;
        if (mouse.over || mouse.held) mouse_.place = mouse.place;
        mouse_.held = mouse.held;
        chart(canvas, area, {columns_});
    }

private:
    // Gives the lazy values in the first rows and columns of the present frame.
    using Map = std::function<tx::AnyArray(int count)>;

    void show_chosen(Editor& editor) {
        editor.show_chosen();
        if (&editor == &map_text_) clear_feedback();
    }

    void clear_feedback() {
        values_ = last_ = {};
        frame_ = 0;
        wants_refresh = true;
    }

    void make_picture() {
        std::vector<tx::KernelInput> inputs{{"side", side_}};
        if (dropped_.has_value()) inputs.emplace_back("bytes", dropped_);
        const char* file = dropped_.has_value() ? "shaders/fit_picture.glsl" : "shaders/sunset.glsl";
        picture_ = tx::Kernel<float>(source(file), {.name = file})(gpu_, {side_, side_}, inputs).evaluate();
        thumbnail_ = tx::to_texture(picture_);
        clear_feedback();
    }

    Map make_map(const std::string& text) const {
        if (const auto map = map_of_place(text)) {
            return [this, map](int count) {
                const auto x = (tx::arange<float>(gpu_, count) + 0.5f) * (2.f / static_cast<float>(side_)) - 1.f;
                return (*map)({x, -tx::expand_dims(x, 1), tx::full(gpu_, {}, time_)});
            };
        }
        const tx::dynamic::Kernel kernel(text, {.edge = tx::parse_edge(edges_[edge_]), .name = "map"});
        if (kernel.gives_tuple()) throw tx::TypeError("the playground shows one result, so use no out parameters");
        return [this, kernel](int count) { return kernel(gpu_, {count, count}, kernel_inputs())[0]; };
    }

    // The last frame is always a colour, so that a kernel can be edited from one type to the other as it runs.
    std::vector<tx::KernelInput> kernel_inputs() const {
        const auto last = last_.has_value() ? tx::reshape(last_, {side_, side_, -1}) : tx::zeros(gpu_, {});
        return {{"picture", picture_},
                {"last", tx::broadcast_to(last, picture_.shape())},
                {"side", side_},
                {"time", time_},
                {"frame", frame_},
                {"mouse_i", mouse_.place.y * side_ - 0.5f},
                {"mouse_j", mouse_.place.x * side_ - 0.5f},
                {"pressed", mouse_.held}};
    }

    // Colours are shown as they are, and numbers are stretched over a palette.
    void show_values(const tx::Array<float>& values) {
        const bool coloured = values.rank() == 3;
        if (coloured && values.shape()[2] != 3) throw tx::TypeError("a colour has three channels");
        values_ = values.evaluate();
        const auto finite = tx::where(tx::isfinite(values), values, NAN);
        const auto lowest = tx::nanmin(finite), highest = tx::nanmax(finite);
        tx::evaluate(lowest, highest);
        shown_ = tx::to_texture(coloured ? finite : (finite - lowest) / tx::maximum(highest - lowest, 1e-30f));
        palette_ = coloured ? Palette::own : Palette::heat;
        range_ = tx::stack({lowest, highest}).to_vector();
    }

    void reduce(const tx::GlslReducer<float>& reducer) {
        const tx::Axes down = values_.rank() == 3 ? tx::Axes{0, 2} : tx::Axes{0};
        const std::vector<float> columns = reducer(values_, {.axis = down}).to_vector();
        result_ = reducer(values_).item();
        columns_.points.clear();
        for (std::size_t i = 0; i < columns.size(); ++i)
            columns_.points.emplace_back((i + 0.5f) * 2 / side_ - 1, columns[i]);
    }

    tx::Context gpu_;
    Editor map_text_{"map",
                     "float kernel(int i, int j), or vec3 for a colour",
                     {"map", {"ripples", "blur", "outline", "swirl", "life", "smoke", "julia", "disc"}}};
    Editor reducer_text_{"reducer", "a reducer from floats to a float", {"reducer", {"mean", "maximum", "range"}}};
    std::optional<Map> map_;
    std::optional<tx::GlslReducer<float>> reducer_;
    const std::vector<std::string> edges_{"clamp", "wrap", "zero", "mirror", "reflect"};
    int edge_ = 0, side_ = 192, frame_ = 0;
    float speed_ = 1, time_ = 0, result_ = 0;
    Pointer mouse_{.place = {0.5f, 0.5f}};
    tx::Array<std::int32_t> dropped_;
    // The values are those of the present frame. They and the last have no value until a frame has been drawn.
    tx::Array<float> picture_, values_, last_;
    std::vector<float> range_{NAN, NAN};
    tx::Texture thumbnail_, shown_;
    Palette palette_ = Palette::heat;
    Series columns_{"each column reduced, against x", theme::amber};
};

} // namespace

const DemoEntry playground{
    "playground", "Kernel playground", "Edit a GLSL kernel and a reducer, and see the result as you type.",
    "Your kernel gives a float or a colour for row i and column j. The reducer then folds the values, by column and "
    "all together.\n\n"
    "Type in either box, or drop a .glsl file or a picture on the window. While there is an error, the last good "
    "kernel "
    "keeps running. What you type is saved as \"mine\".",
    make_demo<Playground>};

} // namespace demo
