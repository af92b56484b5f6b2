/* C's columns and a byte schedule, in one walk over each tile.
 *
 * Each row has its own part of a hash table. A column that is new there takes the tile's next free
 * slot. A row has found all its columns before the next row begins, so that slot lies in the right
 * row. If the rows must be sorted, the schedule's slots are renumbered afterwards. */
#ifndef RAP_SPGEMM_KERNELS_GPU_TILE_COLUMNS_HIP
#define RAP_SPGEMM_KERNELS_GPU_TILE_COLUMNS_HIP

#include "spgemm/kernels/gpu/byte_schedule.hip"
#include "spgemm/kernels/gpu/hash_table.hip"
#include "spgemm/kernels/gpu/slots.hip"

/* On an H100, 2 and 4 plan Galerkin products up to 7% slower. */
constexpr int PLACES_PER_SLOT = 3;

constexpr int TABLE_PLACES = (IDLE_BYTE + 1) * PLACES_PER_SLOT;

struct alignas(16) tile_table {
    table_key keys[TABLE_PLACES];
    uint8_t slots[TABLE_PLACES];
    entry_ring ring;
};

RAP_FN void clear_keys(tile_table &table, int entries)
{
    widest_store<table_key> store;
    for (table_key &key : store.items)
        key = NO_KEY;
    const int keys_per_store = int(sizeof store / sizeof(table_key));
#pragma unroll 1
    for (int at = lane_in_group(); at * keys_per_store < entries * PLACES_PER_SLOT;
         at += GROUP_LANES)
        reinterpret_cast<widest_store<table_key> *>(table.keys)[at] = store;
}

struct placed_key {
    uint32_t place;
    bool is_new;
};

/* As place_key, within the places of a row's slots. */
RAP_FN placed_key place_in_row(table_key *keys, search_range range, table_key key)
{
    const uint32_t first = range.first / uint32_t(sizeof(rap_index));
    const uint32_t slots = range.last / uint32_t(sizeof(rap_index)) + 1 - first;
    for (uint32_t hash = hash_of(key);; hash = hash * GOLDEN_RATIO + 1) {
        const uint32_t place =
            first * PLACES_PER_SLOT + ((hash >> 16) * (slots * PLACES_PER_SLOT) >> 16);
        const table_key found = atomicCAS(&keys[place], NO_KEY, key);
        if (found == NO_KEY || found == key)
            return {place, found == NO_KEY};
    }
}

/* Returns the task's slot. Also appends the batch's new columns to the tile's, of which there are
 * `taken`. */
RAP_FN int take_slot(const task &mine, tile_table &table, rap_index *columns, int &taken)
{
    const placed_key key = mine.is_product
                               ? place_in_row(table.keys, mine.range, table_key(mine.column))
                               : placed_key();
    const uint32_t new_keys = group_ballot(key.is_new);
    const int next = taken + __popc(new_keys & lanes_before());
    if (key.is_new) {
        table.slots[key.place] = uint8_t(next);
        columns[next] = mine.column;
    }
    taken += __popc(new_keys);
    group_barrier();
    return mine.is_product ? table.slots[key.place] : IDLE_BYTE;
}

/* The slot that keys[slot] has once its row, from `first` to `end`, is sorted. */
RAP_FN int sorted_slot(const table_key *keys, int first, int end, int slot)
{
    const table_key key = keys[slot];
    int sorted = first;
#pragma unroll 4
    for (int other = first; other < end; other++)
        sorted += int((keys[other] - key) >> (8 * sizeof key - 1));
    return sorted;
}

/* Leaves each slot's new number in table.slots. */
RAP_FN void sort_rows(csr c, const rap_tile *tile, int entries, tile_table &table)
{
    const rap_offset *offsets = c.offsets + tile->row;
    const rap_offset c_entry = rap_offset(tile->c_entry);
    const int rows = int(tile[1].row - tile->row);
    if (lane_in_group() == 0)
        table.slots[IDLE_BYTE] = IDLE_BYTE;
    load_columns(c.columns + c_entry, entries, reinterpret_cast<rap_index *>(table.keys));
    group_barrier();
#pragma unroll 1
    for (int slot = lane_in_group(); slot < entries; slot += GROUP_LANES) {
        const rap_offset *row = offsets + row_with_entry(offsets, rows, wrapping(c_entry + slot));
        const int sorted =
            sorted_slot(table.keys, int(row[0] - c_entry), int(row[1] - c_entry), slot);
        table.slots[slot] = uint8_t(sorted);
        c.columns[c_entry + sorted] = rap_index(table.keys[slot]);
    }
    group_barrier();
}

/* Takes the slots four to a word. */
RAP_FN void renumber_slots(uint8_t *slots, int64_t batches, const uint8_t *new_slots)
{
    auto *words = reinterpret_cast<uint32_t *>(slots);
#pragma unroll 2
    for (int64_t k = lane_in_group(); k < batches * (GROUP_LANES / 4); k += GROUP_LANES) {
        const uint32_t old = words[k];
        uint32_t word = 0;
#pragma unroll
        for (int shift = 0; shift < 32; shift += 8)
            word |= uint32_t(new_slots[old >> shift & 0xff]) << shift;
        words[k] = word;
    }
}

template <bool SORTED>
static __global__ void __launch_bounds__(GROUPS_PER_BLOCK *GROUP_LANES)
    tile_columns_kernel(operands in, csr c, const rap_tile *tiles, int64_t count, byte_schedule all)
{
    tile_table &table = *reinterpret_cast<tile_table *>(shared_of_group(sizeof(tile_table)));
    for (int64_t t = group_in_grid(); t < count; t += groups_in_grid()) {
        const int entries = entries_of(&tiles[t]);
        const byte_schedule to = from_tile(all, tiles, t);
        rap_index *columns = c.columns + tiles[t].c_entry;
        uint32_t batches = 0;
        int taken = 0;
        clear_keys(table, entries);
        walk_tile(in, c, &tiles[t], nullptr, table.ring, [&](const task &mine) {
            (to.slots + lane_in_group())[size_t(batches) * GROUP_LANES] =
                uint8_t(take_slot(mine, table, columns, taken));
            if (lane_in_group() == 0)
                to.openings[batches] = mine.opening;
            batches++;
        });
        group_barrier();
        if (SORTED) {
            sort_rows(c, &tiles[t], entries, table);
            renumber_slots(to.slots, batches, table.slots);
            group_barrier();
        }
    }
}

/* Returns whether the rows are sorted. */
static bool fill_by_tiles(rap_queue *queue, const rap_operands *in, const rap_spgemm_layout *layout,
                          csr c)
{
    launch(queue, layout->any_order ? tile_columns_kernel<false> : tile_columns_kernel<true>,
           grid_of_groups(layout->tile_count, sizeof(tile_table)), typed_operands(in), c,
           layout->tiles, layout->tile_count, byte_schedule_of(layout));
    return !layout->any_order;
}

#endif
