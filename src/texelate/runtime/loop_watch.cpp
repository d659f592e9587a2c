#include <texelate/runtime/loop_watch.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/state_guard.hpp>

namespace tx::runtime {
namespace {

bool all_fragments_arrive(const gl::Api& gl, const plan::Pass& pass, const std::function<void()>& draw) {
    if (gl::counts_samples(gl))
        throw ContextError(concat(pass.shader->watched->name,
                                  ": on this driver GLSL with loops needs an occlusion query, but "
                                  "the host has one active; call glEndQuery first"));
    const gl::Object query(gl, gl::Kind::query);
    gl.BeginQuery(GL_SAMPLES_PASSED, query.id());
    draw();
    gl.EndQuery(GL_SAMPLES_PASSED);
    GLint64 arrived = 0;
    gl.GetQueryObjecti64v(query.id(), GL_QUERY_RESULT, &arrived);
    return arrived == GLint64{pass.outputs[0]->width} * pass.outputs[0]->rows;
}

bool alarm_stays_off(const gl::Api& gl, const std::function<void()>& dispatch) {
    // No other pass uses a storage buffer, so the guard of a host's state leaves these bindings to us.
    constexpr GLenum target = GL_SHADER_STORAGE_BUFFER;
    const GLuint general = gl.integer(GL_SHADER_STORAGE_BUFFER_BINDING);
    GLint indexed = 0;
    GLint64 start = 0;
    GLint64 size = 0;
    gl.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, 0, &indexed);
    gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 0, &start);
    gl.GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, 0, &size);

    const gl::Object buffer(gl, gl::Kind::buffer);
    GLuint alarm = 0;
    gl.BindBufferBase(target, 0, buffer.id());
    gl.BufferData(target, sizeof alarm, &alarm, GL_DYNAMIC_READ);
    dispatch();
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl.GetBufferSubData(target, 0, sizeof alarm, &alarm);

    if (size > 0) {
        gl.BindBufferRange(target, 0, indexed, start, size);
    } else {
        gl.BindBufferBase(target, 0, indexed);
    }
    gl.BindBuffer(target, general);
    return alarm == 0;
}

} // namespace

void watch_loops(const gl::Api& gl, const plan::Pass& pass, const std::function<void()>& run) {
    if (pass.shader->compute ? alarm_stays_off(gl, run) : all_fragments_arrive(gl, pass, run)) return;
    throw LimitError(
        concat(pass.shader->watched->name,
               ": its loops pass llvmpipe's cap of 65,535 iterations in one invocation, which calls a map "
               "or a kernel up to 4 times and an operator or a reducer many more; shorten them, or use a GPU"));
}

} // namespace tx::runtime
