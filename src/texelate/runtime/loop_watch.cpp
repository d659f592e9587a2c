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
    constexpr GLenum target = GL_SHADER_STORAGE_BUFFER;
    const gl::Object buffer(gl, gl::Kind::buffer);
    GLuint alarm = 0;
    gl.BindBufferBase(target, 0, buffer.id());
    gl.BufferData(target, sizeof alarm, &alarm, GL_DYNAMIC_READ);
    dispatch();
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl.BindBuffer(target, buffer.id());
    gl.GetBufferSubData(target, 0, sizeof alarm, &alarm);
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
