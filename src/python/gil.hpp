// Giving up and taking the GIL, in a way that is safe for daemon threads when the interpreter exits.
// Python ends such a thread where it next asks for the GIL, by unwinding its stack, which aborts in C++ frames that
// cannot be unwound. Here the thread sleeps instead, until the process ends.
#pragma once

#include <Python.h>
#include <texelate/runtime/context.hpp>

#include <atomic>
#include <chrono>
#include <thread>

namespace tx::python {

/// The threads that are running the library's code without the GIL.
inline std::atomic<int> threads_at_work = 0;

[[noreturn]] inline void sleep_for_ever() {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
}

/// Calls a function that takes the GIL, and sleeps if Python ends the thread in it.
template <class Take> void take_gil_or_sleep(const Take& take) {
    struct Trap {
        bool armed = true;
        ~Trap() {
            if (armed) sleep_for_ever();
        }
    } trap;
    --threads_at_work;
    take();
    trap.armed = false;
}

/// Gives up the GIL while it lives.
class WithoutGil {
public:
    WithoutGil() {
        ++threads_at_work; // Before the exiting thread can have the GIL.
        state_ = PyEval_SaveThread();
    }
    ~WithoutGil() {
        take_gil_or_sleep([&] { PyEval_RestoreThread(state_); });
    }
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;

private:
    PyThreadState* state_;
};

/// Takes the GIL back for a callback, within a WithoutGil.
class WithGil {
public:
    WithGil() {
        take_gil_or_sleep([&] { state_ = PyGILState_Ensure(); });
    }
    ~WithGil() {
        if (before_exit_ && !Py_IsInitialized()) sleep_for_ever(); // Python ended the thread within the callback.
        ++threads_at_work;
        PyGILState_Release(state_);
    }
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;

private:
    bool before_exit_ = Py_IsInitialized() != 0;
    PyGILState_STATE state_{};
};

/// Makes the interpreter's exit cut short the calls of other threads and wait for them, as the driver is unloaded next.
inline void finish_calls_at_exit() {
    Py_AtExit([] {
        // The count of a forked child includes threads that it does not have.
        if (threads_at_work == 0 || !Context::stop_all()) return;
        while (threads_at_work > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
}

} // namespace tx::python
