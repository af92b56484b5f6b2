/* The leader serves the ranks in turn. Unlike MPI_Scatterv, that counts in 64 bits. */
#include "pieces.h"

#include "calls.h"

#include <stdlib.h>
#include <string.h>

enum { TAG, MESSAGE_LIMIT = 1 << 30 };

rap_status allocate_array(session *s, int64_t count, size_t item_bytes, void **array)
{
    *array = calloc((size_t)count + 1, item_bytes);
    if (*array)
        return RAP_SUCCESS;
    return FAIL(s, RAP_ERROR_OUT_OF_MEMORY,
                "out of memory for %" PRId64 " numbers on their way to or from a file", count);
}

static int next_length(size_t left)
{
    return left < MESSAGE_LIMIT ? (int)left : MESSAGE_LIMIT;
}

static void send_bytes(int rank, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += MESSAGE_LIMIT)
        CALL(MPI_Send, (const char *)data + done, next_length(bytes - done), MPI_BYTE, rank, TAG,
             MPI_COMM_WORLD);
}

static void receive_bytes(int rank, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += MESSAGE_LIMIT)
        CALL(MPI_Recv, (char *)data + done, next_length(bytes - done), MPI_BYTE, rank, TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

rap_status deal_pieces(session *s, const void *whole, void *piece, int64_t count, size_t item_bytes)
{
    size_t bytes = (size_t)count * item_bytes;
    TRY(agree(s, RAP_SUCCESS));
    if (!is_leader(s)) {
        send_bytes(0, &bytes, sizeof bytes);
        receive_bytes(0, piece, bytes);
        return RAP_SUCCESS;
    }
    memcpy(piece, whole, bytes);
    for (int rank = 1; rank < s->ranks; rank++) {
        whole = (const char *)whole + bytes;
        receive_bytes(rank, &bytes, sizeof bytes);
        send_bytes(rank, whole, bytes);
    }
    return RAP_SUCCESS;
}

rap_status join_pieces(session *s, void *whole, const void *piece, int64_t count, size_t item_bytes)
{
    size_t bytes = (size_t)count * item_bytes;
    TRY(agree(s, RAP_SUCCESS));
    if (!is_leader(s)) {
        send_bytes(0, &bytes, sizeof bytes);
        send_bytes(0, piece, bytes);
        return RAP_SUCCESS;
    }
    memcpy(whole, piece, bytes);
    for (int rank = 1; rank < s->ranks; rank++) {
        whole = (char *)whole + bytes;
        receive_bytes(rank, &bytes, sizeof bytes);
        receive_bytes(rank, whole, bytes);
    }
    return RAP_SUCCESS;
}
