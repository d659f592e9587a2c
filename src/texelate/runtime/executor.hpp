// Runs passes: as a triangle drawn into a framebuffer, or as a dispatch that writes images.
#pragma once

#include <texelate/runtime/program_cache.hpp>
#include <texelate/runtime/texture_pool.hpp>

namespace tx::runtime {

class Executor {
public:
    Executor(const gl::Api& gl, gl::Framebuffer& framebuffer, TexturePool& pool, const Limits& limits,
             Counters& counters);

    /// Gives the pass's outputs their textures, if they have none, and fills them. No pass reads what it writes.
    void run(const plan::Pass& pass);

private:
    void bind_inputs(const plan::Pass& pass, Program& program);
    void draw(const plan::Pass& pass);
    void dispatch(const plan::Pass& pass, Program& program);
    /// Calls run(columns, rows) on blocks of a grid of texels or work groups that each do no more than one draw may.
    template <class Run>
    void in_shares(const plan::Pass& pass, std::int64_t columns, std::int64_t rows, const Run& run);

    const gl::Api& gl_;
    gl::Framebuffer& framebuffer_;
    TexturePool& pool_;
    const Limits& limits_;
    Counters& counters_;
    ProgramCache programs_;
    gl::Object no_vertices_;
    /// Overrides the filters of a host's texture, which could otherwise leave it incomplete.
    gl::Object nearest_;
    bool finishes_passes_;
};

} // namespace tx::runtime
