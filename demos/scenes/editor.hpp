// One of the playground's text boxes, with the errors of what is typed in it.
#pragma once

#include "app/canvas.hpp"
#include "app/controls.hpp"
#include "scenes/drafts.hpp"

#include <optional>
#include <utility>

namespace demo {

/// A text box with line numbers, which marks the line of an error.
struct Editor {
    /// Stands for the text in messages and reports.
    std::string name;
    /// What the text should define, for errors that have no line.
    std::string signature;
    Drafts drafts;
    bool edited = true;
    std::string error{};
    /// A box that has the cursor keeps a copy of its text, so each text that is chosen gets a new box.
    int box = 0;

    void show_chosen() { edited = true, ++box; }
    void show(Controls& ui, Canvas& canvas, Rect area);

    /// Calls `use` with what `make` builds from an edited text, or if that fails with the last program that worked.
    /// One that fails later is dropped, as a loop that is cut short may take seconds each time.
    template <class Program, class Make, class Use>
    void run(std::optional<Program>& running, const Make& make, const Use& use) {
        if (std::exchange(edited, false)) {
            error.clear();
            const auto replace = [&] {
                const Program program = make(drafts.text());
                use(program);
                running = program;
            };
            if (attempt(replace)) return;
        }
        if (running && !attempt([&] { use(*running); })) running.reset();
    }

    /// Returns whether the work succeeded, and else adds the engine's message to `error`.
    bool attempt(const std::function<void()>& work);
    /// This is 0 if there is no error, or it has no line.
    int error_line() const;
};

} // namespace demo
