#include <texelate/runtime/copier.hpp>

#include <texelate/gl/platform.hpp>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

namespace tx::runtime {

struct Copier::Shared {
    /// Copies pieces until none is left to take. The lock is held on entry and on return.
    void work(std::unique_lock<std::mutex>& lock) {
        while (taken < bytes) {
            const std::int64_t first = taken;
            const std::int64_t count = std::min(piece, bytes - first);
            taken += count;
            lock.unlock();
            std::memcpy(to + first, from + first, count);
            lock.lock();
            if ((copied += count) == bytes) finished.notify_one();
        }
    }

    static constexpr std::int64_t piece = 1 << 20;
    std::mutex mutex;
    std::condition_variable wanted;
    std::condition_variable finished;
    std::byte* to = nullptr;
    const std::byte* from = nullptr;
    std::int64_t bytes = 0;
    std::int64_t taken = 0;
    std::int64_t copied = 0;
    bool closed = false;
    std::vector<std::thread> threads;
};

Copier::~Copier() {
    if (!shared_ || !gl::drivers_alive()) return; // A forked child has none of the threads.
    std::unique_lock lock(shared_->mutex);
    shared_->closed = true;
    shared_->wanted.notify_all();
    lock.unlock();
    for (std::thread& thread : shared_->threads) thread.join(); // None may be half ended when the process ends.
}

void Copier::copy(std::byte* to, const std::byte* from, std::int64_t bytes) {
    if (!shared_) {
        shared_ = std::make_shared<Shared>();
        for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), 12u); ++i) {
            shared_->threads.emplace_back([shared = shared_] {
                for (std::unique_lock lock(shared->mutex); !shared->closed; shared->work(lock))
                    shared->wanted.wait(lock, [&] { return shared->closed || shared->taken < shared->bytes; });
            });
        }
    }
    std::unique_lock lock(shared_->mutex);
    shared_->to = to;
    shared_->from = from;
    shared_->bytes = bytes;
    shared_->taken = shared_->copied = 0;
    if (bytes > 2 * Shared::piece) shared_->wanted.notify_all();
    shared_->work(lock);
    shared_->finished.wait(lock, [&] { return shared_->copied == bytes; });
}

} // namespace tx::runtime
