// expect: same
#include <string.h>

enum size { SMALL = 1, MEDIUM, LARGE };
static const struct {
  const char* name;
  enum size size;
} sizes[] = {{"S", SMALL}, {"M", MEDIUM}, {"L", LARGE}};

int before(const char* name) {
  int found = 0;
  for (size_t i = 0; i < sizeof sizes / sizeof(sizes[0]); i++) {
    if (strcmp(name, sizes[i].name) != 0) continue;
    found = sizes[i].size;
    goto done;
  }
  found = -1;
done:
  return found;
}

int after(const char* name) {
  if (!strcmp(name, "L")) return 3;
  return !strcmp(name, "M") ? 2 : !strcmp(name, "S") ? 1 : -1;
}
