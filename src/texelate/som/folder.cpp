#include <texelate/som/detail/folder.hpp>

#include <texelate/io/npy.hpp>
#include <texelate/som/detail/pictures.hpp>

#include <filesystem>

namespace tx::som::detail {

namespace {

io::FolderLayout model_layout() {
    return {"model.json", [](const std::string& name) {
                for (const char* own : {"model.json", "codebook.npy", "bmus.npy", "report.html", "umatrix.png",
                                        "labels.png", "hits.png", "clusters.png", "components.png", "training.png"})
                    if (name == own) return true;
                return false;
            }};
}

} // namespace

void check_model_folder(const std::string& folder) {
    io::check_folder(folder, model_layout());
    // Other programs call their files model.json too.
    const auto has = [&](const char* name) { return std::filesystem::exists(std::filesystem::path(folder) / name); };
    if (has("model.json") && !has("codebook.npy") &&
        io::read_file(folder + "/model.json").find("\"node_umatrix\"") == std::string::npos)
        throw FileError(folder + ": its model.json is not a map's, and would be replaced; choose another folder");
}

void write_model_folder(const std::string& folder, const std::function<void(const std::string&)>& fill) {
    check_model_folder(folder);
    io::write_folder(folder, model_layout(), fill);
}

void write_model_files(const Model& model, const std::string& draft) {
    io::write_npy(draft + "/codebook.npy", std::span(model.codebook),
                  {model.grid().rows, model.grid().cols, model.features.size()});
    const std::vector<Picture> pictures = draw_all(model);
    for (const Picture& picture : pictures) io::write_file(draft + '/' + picture.name + ".png", picture.png);
    io::write_file(draft + "/report.html", report_page(model, pictures));
    io::write_file(draft + "/model.json", model_json(model));
}

} // namespace tx::som::detail
