#include "blocks.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// A slot is address space that cannot be touched, but for some pages in the middle. Each costs three of a process's
// 65,530 mappings, so the blocks past the last slot come from the heap; the later slots are for outermost blocks only.
enum { kSlots = 4096, kSlotsForAny = 1024, kPages = 1 << 16 };
static const size_t kGuard = sizeof(void*) >= 8 ? (size_t)1 << 30 : kPages;

static struct {
  char* end;  // of the pages that can be touched
  size_t room;
} slots[kSlots];
static size_t slots_used, slots_kept;

static Block* blocks;
static size_t count, room;

static char* guarded_memory(size_t size) {
  __typeof__(*slots)* slot = &slots[slots_used];
  if (!slot->end || slot->room < size) {
    const size_t wanted = (size / kPages + 1) * kPages;
    char* start = mmap(NULL, 2 * kGuard + wanted, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + kGuard, wanted, PROT_READ | PROT_WRITE) != 0) return NULL;
    if (slot->end) munmap(slot->end - slot->room - kGuard, 2 * kGuard + slot->room);
    slot->end = start + kGuard + wanted;
    slot->room = wanted;
  }
  ++slots_used;
  return memset(slot->end - size, 0, size);
}

Block* make_block(Block wanted, bool outermost) {
  wanted.start = slots_used < (outermost ? kSlots : kSlotsForAny) ? guarded_memory(wanted.size) : NULL;
  wanted.guarded = wanted.start != NULL;
  if (!wanted.guarded) wanted.start = allocate(wanted.size);
  if (count == room) {
    Block* more = allocate((room = 2 * room + 8) * sizeof *more);
    if (blocks) memcpy(more, blocks, count * sizeof *more);
    free(blocks);
    blocks = more;
  }
  blocks[count] = wanted;
  return &blocks[count++];
}

const Block* block_at(const void* address) {
  // Blocks are mostly looked up in the order they were made.
  static size_t last;
  for (size_t tried = 0; tried < count; ++tried) {
    const Block* block = &blocks[(last + tried) % count];
    if (address != block->start && (uintptr_t)address - (uintptr_t)block->start >= block->size) continue;
    last = block - blocks;
    return block;
  }
  return NULL;
}

const Block* block_overrun_at(const void* address) {
  for (size_t i = 0; i < count; ++i) {
    if (blocks[i].guarded && (uintptr_t)address - (uintptr_t)blocks[i].start - blocks[i].size < kGuard)
      return &blocks[i];
  }
  return NULL;
}

void release_blocks(bool keep) {
  for (; count > 0; --count) {
    free(blocks[count - 1].original);
    if (!keep && !blocks[count - 1].guarded) free(blocks[count - 1].start);
  }
  if (keep) slots_kept = slots_used;
  slots_used = slots_kept;
}
