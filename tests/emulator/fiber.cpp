#include "emulator/fiber.hpp"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

/* A new stack holds FRAME_WORDS zeroed words, with the entry point at RETURN_WORD, laid out as the
 * switch leaves them and aligned as a call would. */
#if defined(__x86_64__)
constexpr int FRAME_WORDS = 8;
constexpr int RETURN_WORD = 6;
asm(R"(
    .pushsection .text
    .globl emulator_switch_stack
    .hidden emulator_switch_stack
    .type emulator_switch_stack, @function
emulator_switch_stack:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .popsection
)");
#elif defined(__aarch64__)
constexpr int FRAME_WORDS = 20;
constexpr int RETURN_WORD = 1;
asm(R"(
    .pushsection .text
    .p2align 2
    .globl emulator_switch_stack
    .hidden emulator_switch_stack
    .type emulator_switch_stack, %function
emulator_switch_stack:
    stp x29, x30, [sp, -160]!
    stp x19, x20, [sp, 16]; stp x21, x22, [sp, 32]; stp x23, x24, [sp, 48]
    stp x25, x26, [sp, 64]; stp x27, x28, [sp, 80]
    stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]; stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, 16]; ldp x21, x22, [sp, 32]; ldp x23, x24, [sp, 48]
    ldp x25, x26, [sp, 64]; ldp x27, x28, [sp, 80]
    ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]; ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]
    ldp x29, x30, [sp], 160
    ret
    .popsection
)");
#else
#error "the GPU emulator runs on x86-64 and AArch64"
#endif

using emulator::fiber;

namespace
{
/* A sanitizer writes its report on the stack that faulted. Untouched pages cost nothing. */
constexpr size_t STACK_BYTES = 512 << 10;
constexpr size_t GUARD_BYTES = 64 << 10;

/* Stacks that all began at one page offset would compete for a few sets of the cache. */
constexpr size_t STAGGER_BYTES = 448;
constexpr size_t STAGGER_STEPS = 64;

struct fiber_pool {
    fiber *idle = nullptr;
    size_t created = 0;

    ~fiber_pool()
    {
        while (const fiber *first = idle) {
            idle = first->next_idle;
            munmap(first->mapping, STACK_BYTES);
        }
    }
};

thread_local fiber_pool pool;

fiber *create_fiber(void (*entry)())
{
    void *mapping = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, GUARD_BYTES, PROT_NONE) != 0) {
        perror("emulated GPU: no stack for a lane");
        abort();
    }
    const size_t stagger = (pool.created++ % STAGGER_STEPS + 1) * STAGGER_BYTES;
    void *top = static_cast<char *>(mapping) + STACK_BYTES - stagger;
    void **frame = static_cast<void **>(top) - FRAME_WORDS;
    frame[RETURN_WORD] = reinterpret_cast<void *>(entry);
    fiber *created = static_cast<fiber *>(top);
    *created = {frame, nullptr, mapping};
    return created;
}
} // namespace

fiber *emulator::take_fiber(void (*entry)())
{
    fiber *taken = pool.idle;
    if (!taken)
        return create_fiber(entry);
    pool.idle = taken->next_idle;
    return taken;
}

void emulator::return_fiber(fiber *idle)
{
    idle->next_idle = pool.idle;
    pool.idle = idle;
}
