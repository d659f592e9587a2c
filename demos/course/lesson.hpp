// What the lessons share: checking a claim, and saving a picture. Neither touches the GPU.
#pragma once

#include "support/files.hpp"
#include "support/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace lesson {

/// Prints a claim, and throws if it does not hold.
inline void check(bool holds, const std::string& claim) {
    if (!holds) throw std::runtime_error("not true: " + claim);
    std::printf("ok: %s\n", claim.c_str());
}

/// Values from 0 to 1, row by row: either one for each pixel, or red, green and blue.
struct Panel {
    std::vector<float> values;
    int width;
    int channels = 1;
};

/// Saves panels of equal height side by side, enlarged `zoom` times, if the program was given a file name.
inline void save(int argc, char** argv, const std::vector<Panel>& panels, int zoom) {
    if (argc < 2) return;
    constexpr int gap = 12;
    constexpr float ramp[5][3] = {{10, 8, 31}, {84, 20, 115}, {194, 56, 107}, {250, 143, 61}, {255, 247, 184}};
    demo::Picture picture{-gap,
                          zoom * static_cast<int>(panels[0].values.size()) / panels[0].width / panels[0].channels};
    for (const Panel& panel : panels) picture.width += gap + zoom * panel.width;
    for (int y = 0; y < picture.height; ++y) {
        for (const Panel& panel : panels) {
            if (&panel != &panels[0]) picture.rgb.insert(picture.rgb.end(), 3 * gap, 255);
            for (int i = 0; i < 3 * zoom * panel.width; ++i) {
                const int pixel = y / zoom * panel.width + i / 3 / zoom, c = i % 3;
                const float value = std::clamp(panel.values[panel.channels == 1 ? pixel : 3 * pixel + c], 0.f, 1.f);
                const int stop = std::min(static_cast<int>(4 * value), 3);
                const float shade = std::lerp(ramp[stop][c], ramp[stop + 1][c], 4 * value - stop);
                picture.rgb.push_back(static_cast<unsigned char>(panel.channels == 1 ? shade : 255 * value));
            }
        }
    }
    demo::save_png(picture, argv[1]);
}

} // namespace lesson
