/* What the GPU runtime's recordings hold, and what makes it abandon one. The cycle would be right
 * without any recording, so no solve can show that. */
#include "backend/backend.h"
#include "support/harness.h"

enum { BYTES = 1001, HALF = BYTES / 2 };

static const rap_runtime *const gpu = &rap_gpu_runtime;

typedef enum intruder { NONE, WAIT, READ, WRITE, LINES, SCAN, ALLOCATION, INTRUDERS } intruder;

typedef struct job {
    rap_queue *queue;
    char *first, *second; /* BYTES of device memory */
    intruder intruder;
} job;

static rap_copy_shape line(size_t bytes)
{
    return (rap_copy_shape){1, bytes, bytes, bytes};
}

static void close_job(void *object)
{
    const job *work = object;
    gpu->release(work->queue, work->first);
    gpu->release(work->queue, work->second);
    gpu->release(work->queue, work->queue->partials);
    gpu->close(work->queue);
}

/* Both arrays start as zeros. */
static job *new_job(intruder kind)
{
    rap_queue *queue = new_array(1, sizeof *queue);
    job *work = new_array(1, sizeof *work);
    ck_assert_pstr_eq(gpu->open(queue, -1), NULL);
    queue->partials = gpu->allocate(queue, (size_t)RAP_MAX_PARTIALS * RAP_PARTIAL_BYTES);
    *work = (job){queue, gpu->allocate(queue, BYTES), gpu->allocate(queue, BYTES), kind};
    gpu->fill(queue, work->first, 0, BYTES);
    gpu->fill(queue, work->second, 0, BYTES);
    return keep(work, close_job);
}

static void intrude(const job *work)
{
    rap_queue *queue = work->queue;
    char on_host = 9;
    if (work->intruder == WAIT)
        gpu->synchronize(queue);
    if (work->intruder == READ)
        gpu->copy(queue, &on_host, RAP_MEMORY_HOST, work->first, RAP_MEMORY_DEVICE, line(1));
    if (work->intruder == WRITE)
        gpu->copy(queue, work->first, RAP_MEMORY_DEVICE, &on_host, RAP_MEMORY_HOST, line(1));
    if (work->intruder == LINES)
        gpu->copy(queue, work->second, RAP_MEMORY_DEVICE, work->first, RAP_MEMORY_DEVICE,
                  (rap_copy_shape){2, 1, 2, 2});
    if (work->intruder == SCAN)
        (void)gpu->scan(queue, work->first, 1, sizeof(uint32_t), NULL);
    if (work->intruder == ALLOCATION)
        gpu->release(queue, gpu->allocate(queue, BYTES));
}

/* Only this order leaves 2 in all of the first array, and 1 in half of the second. */
static void fill_and_copy(const void *object)
{
    const job *work = object;
    gpu->fill(work->queue, work->first, 1, BYTES);
    intrude(work);
    gpu->copy(work->queue, work->second, RAP_MEMORY_DEVICE, work->first, RAP_MEMORY_DEVICE,
              line(HALF));
    gpu->fill(work->queue, work->first, 2, BYTES);
}

/* The array must hold `value` in its first `count` bytes, and zeros after them. */
static void assert_holds(const job *work, const char *array, int value, int count)
{
    char bytes[BYTES];
    gpu->copy(work->queue, bytes, RAP_MEMORY_HOST, array, RAP_MEMORY_DEVICE, line(BYTES));
    ck_assert_pstr_eq(work->queue->failure, NULL);
    for (int i = 0; i < BYTES; i++)
        ck_assert_int_eq(bytes[i], i < count ? value : 0);
}

START_TEST(fills_and_copies_run_in_order_at_each_replay_and_not_before)
{
    const job *work = new_job(NONE);
    void *recording = gpu->record(work->queue, fill_and_copy, work);
    ck_assert_ptr_nonnull(recording);
    keep(recording, gpu->forget);
    assert_holds(work, work->first, 0, BYTES);
    for (int replay = 0; replay < 2; replay++) {
        gpu->fill(work->queue, work->second, 0, BYTES);
        ck_assert(gpu->replay(work->queue, recording));
        assert_holds(work, work->first, 2, BYTES);
        assert_holds(work, work->second, 1, HALF);
    }
}

START_TEST(other_work_abandons_the_recording_and_leaves_the_queue_as_it_was)
{
    job *work = new_job((intruder)_i);
    ck_assert_ptr_null(gpu->record(work->queue, fill_and_copy, work));
    assert_holds(work, work->first, 0, BYTES);
    assert_holds(work, work->second, 0, BYTES);
    work->intruder = NONE;
    fill_and_copy(work);
    assert_holds(work, work->second, 1, HALF);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("recordings");
    TCase *tests = add_case(suite, "recording");
    tcase_add_test(tests, fills_and_copies_run_in_order_at_each_replay_and_not_before);
    tcase_add_loop_test(tests, other_work_abandons_the_recording_and_leaves_the_queue_as_it_was,
                        WAIT, INTRUDERS);
    return suite;
}
