// expect: same
#include <stdint.h>

long before(uint8_t small, int number, unsigned limit) {
  uint8_t wrapped = small + 200;
  return (number < limit) + wrapped + (~small >> 8) + (-1 < 0xFFFFFFFF) + (-1 < 4294967295) + (int8_t)small;
}

long after(uint8_t small, int number, unsigned limit) {
  long below = (number < 0 ? number + 4294967296L : number) < limit;
  return below + (small + 200) % 256 + (small > 127 ? small - 256 : small);
}
