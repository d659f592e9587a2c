#include <texelate/runtime/executor.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/runtime/loop_watch.hpp>

namespace tx::runtime {
namespace {

void bind_host_texture(const gl::Api& gl, const graph::HostTexture& host) {
    if (!gl.IsTexture(host.id)) throw ArgumentError(concat("the wrapped texture ", host.id, " has been deleted"));
    gl.BindTexture(GL_TEXTURE_2D, host.id);
    GLint width = 0;
    GLint height = 0;
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &height);
    if (width != host.width || height != host.height)
        throw ArgumentError(concat("the wrapped texture ", host.id, " has changed its size; wrap it again"));
}

/// Runs the fragment shader on a block of texels.
void cover(const gl::Api& gl, const Range& columns, const Range& rows) {
    const std::int64_t scale = gl.scissors ? 2 : 1;
    gl.ViewportIndexedf(0, static_cast<GLfloat>(columns.first), static_cast<GLfloat>(rows.first),
                        static_cast<GLfloat>(scale * columns.count), static_cast<GLfloat>(scale * rows.count));
    if (!gl.scissors) return gl.DrawArrays(GL_TRIANGLES, 0, 3);
    gl.Scissor(columns.first, rows.first, columns.count, rows.count);
    gl.Enable(GL_SCISSOR_TEST);
    gl.DrawArrays(GL_TRIANGLES, 4, 3);
    gl.Disable(GL_SCISSOR_TEST);
}

std::int64_t bytes_written(const plan::Pass& pass) {
    const kernel::Page& page = *pass.outputs[0];
    return 4 * std::min(page.elements, 4 * pass.rows.count * page.width) * std::ssize(pass.outputs);
}

} // namespace

Executor::Executor(const gl::Api& gl, gl::Framebuffer& framebuffer, TexturePool& pool, const Limits& limits,
                   Counters& counters)
    : gl_(gl), framebuffer_(framebuffer), pool_(pool), limits_(limits), counters_(counters),
      programs_(gl, limits, counters), no_vertices_(gl, gl::Kind::vertex_array), nearest_(gl, gl::Kind::sampler) {
    pool.free_held = [this] { drain(); };
    gl.SamplerParameteri(nearest_.id(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl.SamplerParameteri(nearest_.id(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void Executor::submit(plan::Pass&& pass) {
    flush();
    for (const kernel::PagePtr& page : pass.outputs)
        if (!page->texture) pool_.allocate(*page);
    constexpr std::size_t most_waiting = 4096;
    const bool full = waiting_.size() >= most_waiting || waiting_bytes_ > limits_.pool_bytes;
    if (!idle()) drain(!full && !pass.shader->watched);
    Program& program = programs_.get(pass.shader);
    if (idle() && (pass.shader->watched || !program.linking())) return run(pass, program);
    for (const plan::Sampler& sampler : pass.samplers) texture_of(*sampler.page); // Throws if there is none.
    waiting_bytes_ += bytes_written(pass);
    waiting_.push_back(std::move(pass));
}

void Executor::drain(bool only_linked) {
    for (; !idle(); waiting_.pop_front()) {
        const plan::Pass& pass = waiting_.front();
        try {
            Program& program = programs_.get(pass.shader);
            if (only_linked && program.linking()) return;
            run(pass, program);
            flush();
        } catch (...) {
            for (const kernel::PagePtr& page : pass.outputs) page->failure = std::current_exception();
        }
        waiting_bytes_ -= bytes_written(pass);
    }
}

void Executor::flush() {
    if (std::exchange(flush_due_, false)) gl_.Flush();
}

void Executor::finish() {
    flush_due_ = false;
    const bool posted = last_letter_ > 0 && uploaded_before_ == counters_.bytes_uploaded;
    if (!posted || !mailbox->collect(last_letter_)) gl_.Finish();
}

void Executor::run(const plan::Pass& pass, Program& program) {
    const std::int64_t read_before = counters_.bytes_read;
    program.use();
    bind_inputs(pass, program);
    flush_due_ = counters_.bytes_read - read_before >= 4 << 20;
    address_letters(pass, program);
    const auto submit = [&] { pass.shader->compute ? dispatch(pass, program) : draw(pass); };
    if (pass.shader->watched) {
        watch_loops(gl_, pass, submit);
    } else {
        submit();
    }
    if (gl_.racy) gl_.Finish();
    if (last_letter_ > 0) flush(); // Waiting for a letter gains nothing from a later flush.
    counters_.bytes_written += bytes_written(pass);
    ++counters_.passes;
}

void Executor::bind_inputs(const plan::Pass& pass, Program& program) {
    for (GLuint unit = 0; unit < pass.samplers.size(); ++unit) {
        const plan::Sampler& sampler = pass.samplers[unit];
        if (sampler.page) counters_.bytes_read += 4 * sampler.page->elements;
        if (pass.shader->reader == plan::Shader::Reader::image_load) {
            const gl::Texture& texture = texture_of(*sampler.page);
            gl_.BindImageTexture(pass.shader->image_unit(unit), texture.object.id(), 0, GL_FALSE, 0, GL_READ_ONLY,
                                 texture.format.internal);
            continue;
        }
        gl_.ActiveTexture(GL_TEXTURE0 + unit);
        if (!gl_.owned) gl_.BindSampler(unit, nearest_.id());
        if (sampler.page) {
            gl_.BindTexture(GL_TEXTURE_2D, texture_of(*sampler.page).object.id());
        } else {
            bind_host_texture(gl_, sampler.host);
        }
    }
    const auto set_vectors = [&](std::string_view name, const std::vector<plan::Argument>& vectors) {
        if (!vectors.empty())
            gl_.Uniform4uiv(program.location(name), static_cast<GLsizei>(vectors.size()), vectors[0].data());
    };
    set_vectors("arguments", pass.arguments);
    program.set("output_width", pass.outputs[0]->width);
    // A program keeps its uniforms, and a remembered plan comes with the same launch again.
    if (std::exchange(program.last_launch, pass.launch).lock().get() == pass.launch.get()) return;
    for (const auto& [name, vectors] : pass.launch->vectors) set_vectors(name, vectors);
    for (const auto& [name, word] : pass.launch->uniforms) program.set(name, word);
}

void Executor::address_letters(const plan::Pass& pass, Program& program) {
    using kernel::Posts;
    constexpr std::int64_t most_counted = 4096; // The work groups take turns at one counter.
    const Posts posts = mailbox ? pass.launch->posts : Posts::nothing;
    const bool sends = posts == Posts::results || (posts == Posts::end && pass.launch->groups <= most_counted);
    last_letter_ = sends ? mailbox->address(pass.outputs.size()) : 0;
    uploaded_before_ = counters_.bytes_uploaded;
    if (posts != Posts::nothing) program.set("first_letter", static_cast<GLuint>(last_letter_));
    // A page that is drawn into again loses its letter.
    std::uint64_t letter = last_letter_;
    for (const kernel::PagePtr& page : pass.outputs) page->letter = posts == Posts::results ? letter++ : 0;
}

template <class Run>
void Executor::in_shares(const plan::Pass& pass, std::int64_t columns, std::int64_t rows, const Run& run) {
    constexpr std::int64_t most_groups = 65535; // All that OpenGL promises along one side of a dispatch.
    const std::int64_t shares = std::max<std::int64_t>(ceil_div(pass.work, limits_.pass_work), 1);
    const std::int64_t height = std::clamp<std::int64_t>(rows / shares, 1, most_groups);
    const std::int64_t width = std::max<std::int64_t>(columns / ceil_div(shares, rows), 1);
    for (std::int64_t row = 0; row < rows; row += height) {
        for (std::int64_t column = 0; column < columns; column += width) {
            run(Range{column, std::min(width, columns - column)}, Range{row, std::min(height, rows - row)});
            ++counters_.draws;
            if (shares > 1) gl_.Flush(); // A watchdog times what is submitted together.
        }
    }
}

void Executor::draw(const plan::Pass& pass) {
    std::vector<GLuint> targets;
    targets.reserve(pass.outputs.size());
    for (const kernel::PagePtr& page : pass.outputs) targets.push_back(texture_of(*page).object.id());
    framebuffer_.attach(targets);
    gl_.BindVertexArray(no_vertices_.id());
    const kernel::Page& output = *pass.outputs[0];
    in_shares(pass, output.width, pass.rows.count, [&](const Range& columns, const Range& rows) {
        cover(gl_, columns, {pass.rows.first + rows.first, rows.count});
    });
}

void Executor::bind_scratch() {
    const bool fresh = scratch_.id() == 0;
    if (fresh) scratch_ = gl::Object(gl_, gl::Kind::buffer);
    if (fresh || !gl_.owned) gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, scratch_.id());
    if (!fresh) return;
    const std::vector<std::byte> zeros(plan::scratch_bytes);
    gl_.BufferData(GL_SHADER_STORAGE_BUFFER, std::ssize(zeros), zeros.data(), GL_DYNAMIC_COPY);
}

void Executor::dispatch(const plan::Pass& pass, Program& program) {
    for (GLuint unit = 0; unit < pass.outputs.size(); ++unit) {
        const gl::Texture& texture = texture_of(*pass.outputs[unit]);
        gl_.BindImageTexture(unit, texture.object.id(), 0, GL_FALSE, 0, GL_WRITE_ONLY, texture.format.internal);
    }
    const kernel::Page& output = *pass.outputs[0];
    program.set("output_texels", static_cast<GLuint>(output.texels()));
    if (pass.launch->groups > 0) {
        bind_scratch();
        in_shares(pass, 1, pass.launch->groups, [&](const Range&, const Range& groups) {
            program.set("first_group", groups.first);
            gl_.DispatchCompute(groups.count, 1, 1);
        });
    } else {
        const auto& sides = program.group_size();
        in_shares(pass, ceil_div(output.width, sides[0]), ceil_div(output.rows, sides[1]),
                  [&](const Range& columns, const Range& rows) {
                      gl_.Uniform2ui(program.location("corner_group"), columns.first, rows.first);
                      gl_.DispatchCompute(columns.count, rows.count, 1);
                  });
    }
    if (flush_due_ && last_letter_ > 0) gl_.Flush(); // Its letter comes sooner if the barrier is sent apart.
    // Unlike a draw, a dispatch is not ordered against whatever touches its images next.
    gl_.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                      GL_TEXTURE_UPDATE_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

} // namespace tx::runtime
