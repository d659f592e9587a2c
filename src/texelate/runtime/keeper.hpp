// A thread that keeps a context current while calls come in quick succession, and runs them for their callers.
// Making a context current, and the state that the driver then sends again, take as long as a small pass does. Leaving
// it current on the caller's own thread would shut out other threads, and the host's own OpenGL.
#pragma once

#include <functional>
#include <memory>

namespace tx::runtime {

class Keeper {
public:
    /// What the thread does before a run of calls, in a pause between them, and when it lets go. Only `take` may throw.
    struct Hold {
        std::function<void()> take, flush, release;
    };

    explicit Keeper(Hold hold);
    Keeper(const Keeper&) = delete;
    ~Keeper();

    /// Runs a call and throws what it throws: on the thread if that is free and calls are frequent, or else here.
    void run(const std::function<void()>& call);
    /// Whether the caller is some keeper's thread.
    static bool is_this_thread();
    /// Asks the thread to let go after its present call, as another wants the context.
    void dismiss();
    /// The same, unless this thread is within run(). So the thread never takes over just to be dismissed by a scope.
    void dismiss_for_scope();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace tx::runtime
