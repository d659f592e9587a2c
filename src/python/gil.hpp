// Giving up and taking the GIL, in a way that is safe for daemon threads when the interpreter exits.
// Python ends such a thread where it next asks for the GIL, by unwinding its stack, which aborts in C++ frames that
// cannot be unwound. Here the thread sleeps instead, until the process ends.
#pragma once

#include <Python.h>

namespace tx::python {

/// Gives up the GIL while it lives.
class WithoutGil {
public:
    WithoutGil();
    ~WithoutGil();
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;

private:
    PyThreadState* state_;
};

/// Takes the GIL back for a callback, within a WithoutGil.
class WithGil {
public:
    WithGil();
    ~WithGil();
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;

private:
    bool before_exit_ = Py_IsInitialized() != 0;
    PyGILState_STATE state_{};
};

/// Makes the interpreter's exit cut short the calls of other threads and wait for them, as the driver is unloaded next.
void finish_calls_at_exit();

} // namespace tx::python
