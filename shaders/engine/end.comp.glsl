// Tells the host that a pass has ended, which it learns this way sooner than from the driver.
uniform uint all_groups;

// Between passes the count is 0.
layout(std430, binding = 1) coherent buffer Scratch { uint groups_done; };

// Every invocation calls this last.
void post_end() {
    barrier();
    if (first_letter == 0u || gl_LocalInvocationIndex > 0u || atomicAdd(groups_done, 1u) < all_groups - 1u) return;
    groups_done = 0u;
    post(0u, 0u);
}
