// A self-organizing map, one epoch a frame.
#include "app/demo.hpp"
#include "app/theme.hpp"
#include "scenes/som_data.hpp"
#include "support/files.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <texelate/som/trainer.hpp>
#include <texelate/texelate.hpp>

namespace demo {
namespace {

class LiveSom : public Demo {
public:
    explicit LiveSom(tx::Context gpu) : gpu_(std::move(gpu)) {}

    void reset() override {
        if (loaded_ != chosen_)
            load(chosen_ < static_cast<int>(som_data_names.size()) ? bundled_som_data(gpu_, chosen_) : *file_);
        const tx::som::Grid grid{side_, side_};
        trainer_.emplace(data_.samples, grid, tx::som::sample_start(data_.samples, grid, 1));
        epoch_ = 0;
        errors_ = trainer_->errors();
    }

    bool step() override {
        if (!steered_) yaw_ += 0.004f;
        if (!trainer_ || epoch_ >= epochs_) return false;
        trainer_->epoch(sigma());
        // Measuring costs more than an epoch, and waits for the GPU.
        if (++epoch_ % 10 == 0 || epoch_ == epochs_) errors_ = trainer_->errors();
        return true;
    }

    void refresh() override {
        if (!trainer_) return;
        const auto scope = gpu_.scope();
        const tx::Array<float> nodes = trainer_->codebook(), distances = trainer_->umatrix().evaluate();
        net_ = tx::to_texture(0.5f + 0.5f * tx::pairwise(nodes, data_.axes));
        const auto least = tx::min(distances), most = tx::max(distances);
        umatrix_ = tx::to_texture((distances - least) / tx::maximum(most - least, 1e-20f));
        digits_ = {};
        if (!data_.ink.has_value()) return;
        // Each node is itself a picture. Give each a margin; then swapping two axes lays them side by side.
        const std::int64_t side = nodes.shape()[0];
        const auto tiles = tx::replace(tx::zeros(gpu_, {side, side, 10, 10}), {{}, {}, {1, 9}, {1, 9}},
                                       tx::reshape(nodes + data_.ink, {side, side, 8, 8}));
        digits_ = tx::to_texture(tx::reshape(tx::transpose(tiles, {0, 2, 1, 3}), {10 * side, 10 * side}).evaluate());
    }

    void open(const std::string& path) override {
        file_ = read_som_data(gpu_, path);
        chosen_ = static_cast<int>(som_data_names.size());
        loaded_ = -1;
        wants_reset = true;
    }

    void controls(Controls& ui) override {
        std::vector<std::string> names = som_data_names;
        if (file_) names.emplace_back("file");
        if (ui.choice("Data", chosen_, names)) {
            side_ = names[chosen_] == "digits" ? 10 : 16; // A digit needs room to be read.
            wants_reset = true;
        }
        wants_reset |= ui.slider("Side", side_, 2, 64);
        wants_reset |= ui.slider("Epochs", epochs_, 2, 600);
        wants_reset |= ui.slider("Last radius", last_sigma_, 0.2f, 4);
        if (!trainer_) return;
        ui.figure("Samples", static_cast<double>(data_.samples.shape()[0]));
        ui.figure("Features", static_cast<double>(data_.samples.shape()[1]));
        ui.figure("Epoch", epoch_);
        ui.figure("Radius", sigma(), "%.2f");
        ui.figure("Quantization", errors_.quantization, "%.4f");
        ui.figure("Topographic", errors_.topographic, "%.4f");
        if (!data_.description.empty()) ImGui::TextWrapped("%s", data_.description.c_str());
    }

    void view(Controls& ui, Canvas& canvas, Rect area) override {
        const float small = std::min((area.height - 3.9f * em()) / 2, area.width / 3);
        const Rect big = area.cut_left(area.width - small - em(), em());
        const Rect upper = area.cut_top(small + 1.45f * em(), em());
        canvas.image(caption(upper, "U-matrix: bright where neighbours differ").square(), umatrix_, {Palette::heat});
        if (digits_.id()) {
            canvas.image(caption(big, "Each node, drawn as the digit that it has become").square(), digits_,
                         {Palette::sea});
            orbit(ui, canvas, caption(area, "The three widest directions").square());
        } else {
            orbit(ui, canvas, caption(big, "The net among the samples: drag to turn, scroll to zoom"));
            canvas.image(caption(area, "Each node, in the colour of its place").square(), net_);
        }
    }

private:
    void load(const SomData& data) {
        trainer_.reset();
        data_ = data;
        loaded_ = chosen_;
        // A texture of 64 columns holds the cloud; the last sample fills up the last row.
        const auto known = tx::where(tx::isnan(data.samples), 0.f, data.samples);
        const auto order = tx::reshape(tx::arange(gpu_, tx::round_up(known.shape()[0], 64)), {-1, 64});
        cloud_ =
            tx::to_texture(tx::take(tx::pairwise(known, data.axes), order, {.axis = 0, .bounds = tx::Bounds::clip}));
    }

    // The neighbourhood shrinks by the same factor in every epoch.
    double sigma() const {
        const double first = std::max<double>(side_ / 2.0, last_sigma_);
        return first * std::pow(last_sigma_ / first, std::min(epoch_, epochs_ - 1) / (epochs_ - 1.0));
    }

    void orbit(Controls& ui, Canvas& canvas, const Rect& area) {
        const Pointer mouse = ui.pointer("orbit", area);
        if (mouse.held) {
            steered_ = true;
            yaw_ += 4 * mouse.moved.x;
            pitch_ = std::clamp(pitch_ + 4 * mouse.moved.y, -1.5f, 1.5f);
        }
        distance_ = std::clamp(distance_ * std::pow(0.9f, mouse.wheel), 1.5f, 10.f);
        ui.report("yaw", yaw_);
        ui.report("distance", distance_);
        canvas.fill(area, theme::panel);
        if (!net_.id()) return;

        glm::mat4 camera = glm::perspective(0.75f * std::clamp(area.height / area.width, 1.f, 2.f),
                                            area.width / area.height, 0.1f, 20.f);
        camera = glm::translate(camera, {0, 0, -distance_});
        camera = glm::rotate(glm::rotate(camera, pitch_, {1, 0, 0}), yaw_, {0, 1, 0});
        // The vertex shaders read the engine's textures, so no position ever visits the host.
        canvas.raw(area, [this, camera, size = em() / 5.4f * ImGui::GetIO().DisplayFramebufferScale.x] {
            glEnable(GL_PROGRAM_POINT_SIZE);
            glUniform1f(points_.uniform("size"), size);
            glUniformMatrix4fv(points_.uniform("camera"), 1, GL_FALSE, &camera[0][0]);
            glBindTexture(GL_TEXTURE_2D, cloud_.id());
            points_.draw(GL_POINTS, cloud_.width() * cloud_.height());
            glUniformMatrix4fv(lines_.uniform("camera"), 1, GL_FALSE, &camera[0][0]);
            glBindTexture(GL_TEXTURE_2D, net_.id());
            glEnable(GL_LINE_SMOOTH);
            lines_.draw(GL_LINES, 4 * net_.width() * net_.height());
            glDisable(GL_LINE_SMOOTH);
        });
    }

    tx::Context gpu_;
    Program points_{{GL_VERTEX_SHADER, source("shaders/som_cloud.glsl")},
                    {GL_FRAGMENT_SHADER, source("shaders/tint.glsl")}};
    Program lines_{{GL_VERTEX_SHADER, source("shaders/som_net.glsl")},
                   {GL_FRAGMENT_SHADER, source("shaders/tint.glsl")}};
    int chosen_ = 0, loaded_ = -1, side_ = 16, epochs_ = 120, epoch_ = 0;
    float last_sigma_ = 0.7f, yaw_ = 0.2f, pitch_ = 0.75f, distance_ = 3.7f;
    bool steered_ = false;
    SomData data_;
    std::optional<SomData> file_;
    std::optional<tx::som::Trainer> trainer_;
    tx::som::Errors errors_;
    tx::Texture cloud_, net_, umatrix_, digits_;
};

} // namespace

const DemoEntry som{
    "som", "Self-organizing map", "Watch a net unfold over points, colours, digits or your own CSV file.",
    "In each epoch every sample picks its nearest node, and every node moves to the mean of the samples that picked "
    "it or its neighbours. As that neighbourhood shrinks, the net unfolds over the data.\n\n"
    "Drop a CSV file here to train on it.",
    make_demo<LiveSom>};

} // namespace demo
