// Copying memory on several threads, since one core cannot keep up with the bus to the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace tx::runtime {

/// Its threads start at the first large copy and then stay: starting them each time would cost as much as the copy.
class Copier {
public:
    Copier() = default;
    Copier(const Copier&) = delete;
    Copier& operator=(const Copier&) = delete;
    ~Copier();

    /// std::memcpy, for one caller at a time.
    void copy(std::byte* to, const std::byte* from, std::int64_t bytes);

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

} // namespace tx::runtime
