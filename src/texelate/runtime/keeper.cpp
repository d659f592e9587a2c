#include <texelate/runtime/keeper.hpp>

#include <texelate/gl/platform.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace tx::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// The thread takes over after so many calls with gaps shorter than `linger`, and lets go after a longer one.
constexpr int quick_calls = 8;
constexpr std::chrono::microseconds linger{200};
/// The GPU is sent its work after a gap of this length. Sending each small pass alone would cost it more.
constexpr std::chrono::microseconds pause{15};
/// Waking a sleeper takes tens of microseconds, so a caller sleeps only through a call that is much longer.
constexpr std::chrono::milliseconds patience{10};

/// Whether this thread is within a call, which may hold the context.
thread_local bool calling = false;
thread_local bool serving = false;

} // namespace

struct Keeper::State {
    /// A caller moves it from `asleep` or `ready` through `claimed` to `given`, and from `done` back to `ready`.
    enum class Phase { asleep, ready, claimed, given, done, leaving, closed };

    bool move(Phase from, Phase to) { return phase.compare_exchange_strong(from, to); }

    // These two stand for an atomic's own wait() and notify_all(), which lose wake-ups in MinGW's library.
    void sleep_while(Phase now) {
        std::unique_lock lock(mutex);
        ++sleepers;
        changed.wait(lock, [&] { return phase != now; });
        --sleepers;
    }

    void wake() {
        if (sleepers == 0) return;
        const std::lock_guard lock(mutex);
        changed.notify_all();
    }

    void serve() {
        calling = serving = true;
        for (sleep_while(Phase::asleep); phase != Phase::closed; sleep_while(Phase::asleep)) {
            if (phase != Phase::given) continue;
            bool holding = false;
            do {
                try {
                    if (!holding) hold.take();
                    holding = true;
                    (*call)();
                } catch (...) {
                    failure = std::current_exception();
                }
                phase = Phase::done;
                wake();
            } while (next_is_given(holding));
            if (holding) gl::while_drivers_live(hold.release);
            phase = Phase::asleep;
        }
    }

    bool next_is_given(bool unflushed) {
        while (phase == Phase::done) std::this_thread::yield();
        for (const auto start = Clock::now(); phase != Phase::given; std::this_thread::yield()) {
            const auto waited = Clock::now() - start;
            if (waited > pause && std::exchange(unflushed, false)) gl::while_drivers_live(hold.flush);
            if ((streak < quick_calls || waited > linger) && move(Phase::ready, Phase::leaving)) return false;
        }
        return true;
    }

    void hand_over(const std::function<void()>& given) {
        call = &given;
        phase = Phase::given;
        wake();
        for (const auto end = Clock::now() + patience; phase == Phase::given; std::this_thread::yield())
            if (Clock::now() > end) sleep_while(Phase::given);
        const std::exception_ptr thrown = std::exchange(failure, {});
        phase = Phase::ready;
        if (thrown) std::rethrow_exception(thrown);
    }

    Hold hold;
    std::atomic<Phase> phase = Phase::asleep;
    const std::function<void()>* call = nullptr;
    std::exception_ptr failure{};
    /// The calls in quick succession, up to `quick_calls`, and when the last ended.
    std::atomic<int> streak = 0;
    std::atomic<Clock::time_point> last_end{};
    std::mutex mutex{};
    std::condition_variable changed{};
    std::atomic<int> sleepers = 0;
    std::thread thread{};
};

Keeper::Keeper(Hold hold) : state_(new State{std::move(hold)}) {
    state_->thread = std::thread([&state = *state_] { state.serve(); });
}

Keeper::~Keeper() {
    if (!gl::drivers_alive()) {
        // A forked child does not have the thread, and at exit it must not wake.
        [[maybe_unused]] const State* const left_alone = state_.release();
        return;
    }
    for (dismiss(); !state_->move(State::Phase::asleep, State::Phase::closed);) std::this_thread::yield();
    state_->wake();
    state_->thread.join();
}

void Keeper::run(const std::function<void()>& call) {
    if (calling) return call();
    gl::check_process();
    using Phase = State::Phase;
    State& state = *state_;
    const struct Calling {
        explicit Calling(State& own) : state(own) { calling = true; }
        ~Calling() { calling = false, state.last_end = Clock::now(); }
        State& state;
    } within(state);
    if (Clock::now() - state.last_end.load() > linger) state.streak = 0;
    if (state.streak < quick_calls) {
        ++state.streak;
    } else if (state.move(Phase::ready, Phase::claimed) || state.move(Phase::asleep, Phase::claimed)) {
        return state.hand_over(call);
    }
    call();
}

bool Keeper::is_this_thread() { return serving; }

void Keeper::dismiss() { state_->streak = 0; }

void Keeper::dismiss_for_scope() {
    if (!calling) dismiss();
}

} // namespace tx::runtime
