// The memory that pointer arguments lead to. A block ends at a page that cannot be touched, so a function that is told
// too great a length faults at once, and reaches neither the shim's memory nor another argument's.
#pragma once

#include "types.h"

typedef enum { ONE_ITEM, ITEMS, C_STRING, SIZED_STRING, BYTES } Shape;

typedef struct {
  char* start;
  size_t size;
  const Type* item;
  Shape shape;      // how it was given, and so how it is reported
  size_t argument;  // the one that it belongs to
  char* original;   // a SIZED_STRING as it was given
  bool guarded;
} Block;

// Gives `wanted` zeroed memory. The result is good until the next block is made.
Block* make_block(Block wanted, bool outermost);
// The block that `address` lies in, if any.
const Block* block_at(const void* address);
// The block whose guard `address` lies in, if any.
const Block* block_overrun_at(const void* address);
// With `keep`, the memory is left as it is for good, because the program may still point to it.
void release_blocks(bool keep);
