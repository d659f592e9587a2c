#include "app/gallery.hpp"

#include "app/theme.hpp"
#include "support/files.hpp"
#include "support/picture.hpp"

namespace demo {

Gallery::Gallery() : thumbnails_(std::size(catalogue)) {
    glGenTextures(static_cast<GLsizei>(thumbnails_.size()), thumbnails_.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (std::size_t i = 0; i < thumbnails_.size(); ++i) {
        const Picture picture = decode_png(screenshot_file(format("demo-%s.png", catalogue[i]->name)));
        if (picture.rgb.empty()) continue;
        glBindTexture(GL_TEXTURE_2D, thumbnails_[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, picture.width, picture.height, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     picture.rgb.data());
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    }
}

Gallery::~Gallery() { glDeleteTextures(static_cast<GLsizei>(thumbnails_.size()), thumbnails_.data()); }

const DemoEntry* Gallery::view(Controls& ui, Canvas& canvas, Rect area) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddText(theme::title_font(), 1.55f * em(), area.cut_top(2 * em()).min(), theme::text, "Texelate");
    area = caption(area, "Computing by drawing. Click on a demo or press its number; Esc comes back here.");
    area.cut_top(em() / 2);

    constexpr int columns = 4, rows = (std::size(catalogue) + columns - 1) / columns;
    const float width = (area.width - (columns - 1) * em()) / columns,
                height = (area.height - (rows - 1) * em()) / rows;
    const DemoEntry* chosen = nullptr;
    for (int i = 0; i < static_cast<int>(std::size(catalogue)); ++i) {
        const DemoEntry& entry = *catalogue[i];
        const int row = i / columns, column = i % columns;
        const Rect card{std::floor(area.x + column * (width + em())), std::floor(area.y + row * (height + em())), width,
                        height};
        const bool over = ui.pointer(entry.name, card).over;
        if (over && ImGui::IsItemDeactivated()) chosen = &entry;
        canvas.fill(card, over ? theme::line : theme::panel);

        // The left quarter of a screenshot is its side panel; the rest is 4:3.
        Rect words = card.inset(0.6f * em());
        Rect picture = words.cut_top(std::min(0.75f * words.width, words.height - 4.4f * em()), 0.6f * em());
        picture = {picture.at(0.5f, 0).x - picture.height / 1.5f, picture.y, picture.height / 0.75f, picture.height};
        draw.PushClipRect(card.min(), card.max(), true);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): this is how Dear ImGui takes a texture's name.
        draw.AddImage(reinterpret_cast<ImTextureID>(std::uintptr_t{thumbnails_[i]}), picture.min(), picture.max(),
                      {0.25f, 0});
        draw.AddText(words.cut_top(1.4f * em()).min(), theme::amber, format("%d  %s", i + 1, entry.title).c_str());
        draw.AddText(nullptr, 0, words.min(), theme::faint, entry.summary, nullptr, words.width);
        draw.PopClipRect();
    }
    return chosen;
}

} // namespace demo
