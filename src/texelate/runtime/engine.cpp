// An engine's start, its lock and its faults.
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/gl/quirks.hpp>
#include <texelate/runtime/engine_parts.hpp>
#include <texelate/runtime/self_test.hpp>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace tx::runtime {

namespace {

/// The engine whose context is current on this thread.
thread_local Engine* innermost = nullptr;

/// Unlike a std::thread::id, this is never given to a later thread.
std::uint64_t thread_number() {
    static std::atomic<std::uint64_t> threads = 0;
    thread_local const std::uint64_t number = ++threads;
    return number;
}

} // namespace

Engine::Engine(std::unique_ptr<gl::Platform> platform, const ContextOptions& options)
    : debug_(options.debug), profile_(std::getenv("TEXELATE_PROFILE") != nullptr), platform_(std::move(platform)),
      planner_(options.debug) {
    const Call call(*this);
    gl::Api& gl = platform_->api();
    device_ = gl::describe_device(gl);
    gl.scissors = gl.owned && gl::splits_clipped_triangles(device_);
    gl.racy = gl::races_with_its_queue(device_);
    gl.odd_heights = gl::compiles_for_heights(device_);
    device_.index = platform_->index;
    const Backend backend = options.backend == Backend::automatic ? gl::preferred_backend(device_) : options.backend;
    if (backend == Backend::compute && gl::mixes_up_compute_shaders(device_))
        throw ContextError(
            "the compute back end gives wrong results while Zink inlines uniforms; use the fragment back "
            "end, or set ZINK_INLINE_UNIFORMS=false with an empty shader cache");
    if (backend == Backend::compute && !device_.compute)
        throw ContextError(
            concat("the compute back end needs OpenGL 4.3, but ", device_.renderer, " has ", device_.version));
    // Watching loops takes a query, whose result a page cannot wait for.
    target_ = {gl::device_limits(gl, device_, options.limits), backend == Backend::compute,
               gl::caps_loops(device_) && !gl.webgl_only,
               std::min(options.limits.memory_bytes, gl::texture_capacity(device_)), gl::prefers_images(gl, device_)};
    if (options.self_test) self_test(*platform_, target_, device_);
    if (!options.self_test) float64_fault_.emplace();
    if (gl.es_shaders) float64_fault_ = "has no doubles in GLSL ES";
    if (debug_ && gl.owned && gl.KHR_debug) {
        gl.Enable(GL_DEBUG_OUTPUT);
        gl.DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
        for (GLenum type : {GL_DEBUG_TYPE_ERROR, GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR})
            gl.DebugMessageControl(GL_DEBUG_SOURCE_API, type, GL_DONT_CARE, 0, nullptr, GL_TRUE);
    }
    parts_ = std::make_unique<Parts>(*platform_, target_, counters_, debug_, device_.software);
    if (target_.compute && gl.owned && gl.maps_for_good() && gl::delivers_unfenced(device_))
        parts_->executor.mailbox = std::make_unique<Mailbox>(gl);
    if (gl.owned && options.keep_current.value_or(!device_.software && std::thread::hardware_concurrency() >= 4))
        keeper_ =
            std::make_unique<Keeper>(Keeper::Hold{[this] { enter(); }, [&gl] { gl.Flush(); }, [this] { leave(); }});
}

Engine::~Engine() {
    keeper_.reset();
    try {
        platform_->api().lost = false;
        const Call call(*this);
        parts_.reset();
    } catch (const ContextError&) {
        platform_->api().abandoned = true;
    }
}

std::unique_lock<std::recursive_timed_mutex> Engine::locked() {
    gl::check_process();
    std::unique_lock lock(mutex_, std::try_to_lock);
    while (!lock) {
        if (keeper_) keeper_->dismiss();
        if (lock.try_lock_for(std::chrono::milliseconds(20))) break;
        gl::check_process();
        if (stray_leaves_ > 0)
            throw ContextError("a scope of this context was left on another thread than entered it, so that thread "
                               "holds the context until its own next call");
    }
    return lock;
}

bool Engine::entered() { return innermost != nullptr; }

void Engine::enter() {
    auto lock = locked();
    if (platform_->api().lost)
        throw ContextLostError("the OpenGL context was lost, as after a driver reset; make a new Context");
    if (depth_ > 0 && innermost != this)
        throw ContextError("this context cannot be used while another context's scope is open inside its own");
    if (depth_ == 0) {
        if (keeper_) keeper_->dismiss_for_scope();
        platform_->enter();
        outer_ = std::exchange(innermost, this);
        holder_ = thread_number();
    }
    ++depth_;
    lock.release();
}

void Engine::leave() noexcept {
    if (!gl::drivers_alive()) return;
    if (holder_ != thread_number()) {
        ++stray_leaves_;
        return;
    }
    if (parts_ && innermost == this) parts_->pool.trim(target_.limits.pool_bytes);
    for (int count = 1 + stray_leaves_.exchange(0); count > 0; --count) {
        if (--depth_ == 0) {
            if (gl::Linking& linking = platform_->api().linking; linking == gl::Linking::on_threads) {
                parts_->executor.drain();
                linking = gl::Linking::at_once;
            }
            platform_->leave();
            innermost = outer_;
        }
        mutex_.unlock();
    }
}

void Engine::as_one_call(const std::function<void()>& work) {
    kept([&] {
        const Call call(*this);
        work();
    });
}

void Engine::check(std::string_view doing, bool waited) {
    const gl::Api& gl = platform_->api();
    if (!waited && !debug_) return;
    const GLenum error = gl.GetError();
    if (error == GL_CONTEXT_LOST) gl.lost = true;
    gl.expect_alive(doing);
    if (error == GL_OUT_OF_MEMORY) throw OutOfMemoryError(concat("out of GPU memory during ", doing));
    std::string message(debug_ && gl.owned && gl.KHR_debug ? 1024 : 0, '\0');
    GLsizei length = 1;
    if (!message.empty()) gl.GetDebugMessageLog(1, 1024, nullptr, nullptr, nullptr, nullptr, &length, message.data());
    if (error != GL_NO_ERROR || length > 1)
        throw ContextError(concat("OpenGL reported error ", error, " during ", doing, ' ', message.c_str()));
}

Counters Engine::counters() {
    const auto lock = locked();
    if (!parts_->executor.idle() && !platform_->api().lost) synchronize();
    counters_.pooled_bytes = parts_->pool.idle_bytes();
    return counters_;
}

bool Engine::evaluated(const graph::Node& node) {
    return kept([&] {
        const auto lock = locked();
        const graph::Node* own = &node;
        while (own->pages.empty() && own->as<graph::Alias>()) own = own->inputs[0].get();
        return !own->pages.empty() || own->size == 0;
    });
}

void Engine::inspect(const std::function<void()>& look) {
    gl::check_process();
    const std::lock_guard lock(graph_mutex_);
    look();
}

void Engine::synchronize() {
    kept([&] {
        const Call call(*this);
        parts_->executor.drain();
        if (idle_after_ != work_given(counters_)) parts_->executor.finish(); // Even then it would take 10 us.
        check("a pass", true);
    });
}

std::string Engine::float64_fault() {
    const Call call(*this);
    if (!float64_fault_) {
        float64_fault_.emplace(); // So that the test's own doubles are let through.
        try {
            float64_fault_ = test_float64(*this);
        } catch (...) {
            float64_fault_.reset();
            throw;
        }
    }
    return float64_fault_->empty() ? "" : concat("the driver of ", device_.renderer, ' ', *float64_fault_);
}

void Engine::expect_float64() {
    if (const std::string fault = float64_fault(); !fault.empty())
        throw TypeError(concat("float64 and complex128 are not available, as ", fault, "; the other types work"));
}

void Engine::trim() {
    const Call call(*this);
    parts_->executor.drain();
    parts_->pool.trim(0);
}

void Engine::inject(Fault fault, int times) {
    const Call call(*this);
    if (fault == Fault::out_of_memory) {
        parts_->pool.staged_failures = times;
    } else if (fault == Fault::no_float64) {
        float64_fault_ = "has no doubles";
    } else if (fault == Fault::slow_linking) {
        if (platform_->api().owned) platform_->api().linking = gl::Linking::on_demand;
    } else {
        // Stand in for the driver's answer, so that the loss is found in the ordinary way.
        gl::Api& gl = platform_->api();
        gl.GetGraphicsResetStatus = gl.GetGraphicsResetStatusARB = []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET; };
    }
}

} // namespace tx::runtime
