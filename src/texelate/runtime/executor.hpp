// Runs passes: as a triangle drawn into a framebuffer, or as a dispatch that writes images.
#pragma once

#include <texelate/runtime/mailbox.hpp>
#include <texelate/runtime/program_cache.hpp>
#include <texelate/runtime/texture_pool.hpp>

#include <deque>

namespace tx::runtime {

class Executor {
public:
    Executor(const gl::Api& gl, gl::Framebuffer& framebuffer, TexturePool& pool, const Limits& limits,
             Counters& counters);

    /// Gives the pass's outputs their textures, if they have none, and fills them. No pass reads what it writes.
    /// While a driver links on its own threads, passes wait here in order, so that the programs of later ones can be
    /// linked meanwhile.
    void submit(plan::Pass&& pass);
    /// Starts to compile the program of a pass that is to come.
    void prepare(const plan::Pass& pass) { programs_.get(pass.shader); }
    /// Runs the passes that wait. One that fails leaves its error in its outputs.
    void drain(bool only_linked = false);
    /// Drivers hold passes back until they have many. If a large one is among those, this sends them, so that it runs
    /// while the host prepares the next. Waiting for the GPU sends them too, and sooner than both calls would.
    void flush();
    /// Waits until the GPU has run every pass and upload that it was given.
    void finish();
    bool idle() const { return waiting_.empty(); }

    /// Null unless single results are to go through it.
    std::unique_ptr<Mailbox> mailbox;

private:
    void run(const plan::Pass& pass, Program& program);
    void bind_inputs(const plan::Pass& pass, Program& program);
    void draw(const plan::Pass& pass);
    void bind_scratch();
    void address_letters(const plan::Pass& pass, Program& program);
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
    /// Storage buffer 1 of kernels with their own main(); see plan::scratch_bytes.
    gl::Object scratch_;
    std::deque<plan::Pass> waiting_;
    /// The bytes that they write, and so keep from the pool.
    std::int64_t waiting_bytes_ = 0;
    bool flush_due_ = false;
    /// The letter that the last pass posts as it ends, or 0; and the bytes that had been uploaded before that pass.
    std::uint64_t last_letter_ = 0;
    std::int64_t uploaded_before_ = 0;
};

} // namespace tx::runtime
