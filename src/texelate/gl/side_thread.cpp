#include <texelate/gl/side_thread.hpp>

#include <texelate/core/error.hpp>

#include <condition_variable>
#include <mutex>
#include <thread>

namespace tx::gl {

struct SideThread::State {
    /// An empty job ends the thread.
    void give(std::packaged_task<void()> next) {
        const std::lock_guard lock(mutex);
        job = std::move(next);
        given = true;
        wanted.notify_one();
    }

    std::packaged_task<void()> take() {
        std::unique_lock lock(mutex);
        wanted.wait(lock, [&] { return given; });
        given = false;
        return std::move(job);
    }

    std::unique_ptr<Platform> platform;
    std::mutex mutex{};
    std::condition_variable wanted{};
    std::packaged_task<void()> job{};
    bool given = false;
    std::thread thread{};
};

std::unique_ptr<SideThread> SideThread::open(Platform& platform) {
    std::unique_ptr<Platform> sharing = platform.share();
    if (!sharing) return nullptr;
    auto side = std::make_unique<SideThread>(std::move(sharing));
    try {
        side->start([&own = *side->state_->platform] { own.enter(); }).get();
        return side;
    } catch (const ContextError&) {
        return nullptr;
    }
}

SideThread::SideThread(std::unique_ptr<Platform> platform) : state_(new State{std::move(platform)}) {
    state_->thread = std::thread([&state = *state_] {
        for (auto job = state.take(); job.valid(); job = state.take()) job();
        if (state.platform) state.platform->leave();
    });
}

SideThread::~SideThread() {
    if (!drivers_alive()) {
        // A forked child does not have the thread, and at exit it must not wake.
        [[maybe_unused]] const State* const left_alone = state_.release();
        return;
    }
    state_->give({});
    state_->thread.join();
}

std::future<void> SideThread::start(std::function<void()> job) {
    std::packaged_task<void()> task(std::move(job));
    std::future<void> done = task.get_future();
    state_->give(std::move(task));
    return done;
}

} // namespace tx::gl
