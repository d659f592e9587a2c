// Sends single results straight to the host's memory, where runtime/mailbox.cpp waits for them.
uniform uint first_letter; // The number of the first output's letter, or 0 if the host wants none.

layout(std430, binding = 2) writeonly buffer Mailbox { uvec2 slots[SLOTS]; };

// Each half of the word goes beside the count of laps round the slots, so the two may arrive in any order.
void post(uint output_number, uint word) {
    uint letter = first_letter + output_number, lap = letter / SLOTS << 16;
    if (first_letter != 0u) slots[letter % SLOTS] = uvec2(lap | word & 0xffffu, lap | word >> 16);
}
