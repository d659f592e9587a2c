#include "gil.hpp"

#include <texelate/runtime/context.hpp>

#include <atomic>
#include <chrono>
#include <thread>

namespace tx::python {
namespace {

/// The threads that are running the library's code without the GIL.
std::atomic<int> threads_at_work = 0;

[[noreturn]] void sleep_for_ever() {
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

} // namespace

WithoutGil::WithoutGil() {
    ++threads_at_work; // Before the exiting thread can have the GIL.
    state_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
    take_gil_or_sleep([&] { PyEval_RestoreThread(state_); });
}

WithGil::WithGil() {
    take_gil_or_sleep([&] { state_ = PyGILState_Ensure(); });
}

WithGil::~WithGil() {
    if (before_exit_ && !Py_IsInitialized()) sleep_for_ever(); // Python ended the thread within the callback.
    ++threads_at_work;
    PyGILState_Release(state_);
}

void finish_calls_at_exit() {
    Py_AtExit([] {
        // The count of a forked child includes threads that it does not have.
        if (threads_at_work == 0 || !Context::stop_all()) return;
        while (threads_at_work > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
}

} // namespace tx::python
