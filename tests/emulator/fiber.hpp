/* Pooled stacks, and the switch between them. Each host thread has its own pool.
 *
 * AddressSanitizer is not told of the switches. It needs to be only where a stack is unwound or
 * reused with frames still on it, and neither happens: a fiber rests in the pool between kernels,
 * and one that is stranded inside a kernel is never touched again. */
#ifndef RAP_EMULATOR_FIBER_HPP
#define RAP_EMULATOR_FIBER_HPP

#pragma GCC visibility push(hidden)

/* Saves the callee-saved registers on this stack and its pointer in *from, and resumes `to`. */
extern "C" void emulator_switch_stack(void **from, void *to);

namespace emulator
{
struct fiber {
    void *stack_pointer;
    fiber *next_idle;
    void *mapping;
};

/* An idle fiber, or a new one that starts in `entry`, which must not return. */
fiber *take_fiber(void (*entry)());
void return_fiber(fiber *idle);

inline void switch_fiber(fiber *from, const fiber *to)
{
    if (from != to)
        emulator_switch_stack(&from->stack_pointer, to->stack_pointer);
}
} // namespace emulator

#pragma GCC visibility pop

#endif
