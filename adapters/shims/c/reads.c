#include "reads.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "call.h"
#include "outcalls.h"

enum { CLOCK, RANDOM, ENTROPY, SOURCES };
static const char* const kSources[] = {"clock", "random", "entropy"};
static const double kRandRange = RAND_MAX + 1.0;

static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
static const Json* unread[SOURCES];
static Text reads_made[SOURCES];
static bool noting_reads, unanswered, seeded;

void begin_reads(const Json* request) {
  const Json* given = json_member(request, "reads");
  for (int source = 0; source < SOURCES; ++source) {
    unread[source] = json_member(given, kSources[source])->first;
    reads_made[source].size = 0;
  }
  unanswered = seeded = false;
  noting_reads = true;
}

void end_reads(Text* reply) {
  noting_reads = false;
  if (!unanswered) return;
  const char* opening = ",\"reads\":{";
  for (int source = 0; source < SOURCES; ++source) {
    if (reads_made[source].size == 0) continue;
    append_format(reply, "%s\"%s\":[%s]", opening, kSources[source], reads_made[source].bytes + 1);
    opening = ",";
  }
  append(reply, "}");
}

// The request's next reading, or else `real`; both are text.
static const char* next_reading(int source, const char* real) {
  if (!noting_reads || inside_external) return real;
  pthread_mutex_lock(&reading);
  const Json* given = unread[source];
  if (given && (given->next || source != CLOCK)) unread[source] = given->next;
  unanswered = unanswered || !given;
  append_format(&reads_made[source], source == ENTROPY ? ",\"%s\"" : ",%s", given ? given->text : real);
  pthread_mutex_unlock(&reading);
  return given ? given->text : real;
}

static struct timespec read_clock(void) {
  struct timespec now;
  char text[32];
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(text, sizeof text, "%lld", now.tv_sec * 1000000LL + now.tv_nsec / 1000);
  const long long microseconds = strtoll(next_reading(CLOCK, text), NULL, 10);
  return (struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000};
}

static double draw(double real) {
  char text[32];
  const locale_t theirs = uselocale(plain_locale);
  snprintf(text, sizeof text, "%.16e", real);
  const double drawn = strtod(next_reading(RANDOM, text), NULL);
  uselocale(theirs);
  return drawn;
}

static void fill_randomly(void* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const long got = syscall(SYS_getrandom, (char*)bytes + done, size - done, 0);
    if (got > 0) done += got;
  }
}

// A read of another size than the recorded one gets that reading repeated or cut.
static void read_entropy(unsigned char* bytes, size_t size) {
  Text real = {0};
  append(&real, "");
  fill_randomly(bytes, size);
  for (size_t i = 0; i < size; ++i) append_format(&real, "%02x", bytes[i]);
  const char* hex = next_reading(ENTROPY, real.bytes);
  for (size_t i = 0, digits = strlen(hex); i < size && digits > 1; ++i) {
    bytes[i] = strtoul((char[]){hex[2 * i % digits], hex[2 * i % digits + 1], 0}, NULL, 16);
  }
  free(real.bytes);
}

// A generator that the call seeds is its own, unless the seed may be the time, which a port need not copy.
static void note_seed(void) { seeded = seeded || (!inside_external && reads_made[CLOCK].size == 0); }

static long draw_integer(long real) { return seeded ? real : (long)(draw(real / kRandRange) * kRandRange); }

// NOLINTBEGIN: these are the linker's names
EXPORTED time_t __wrap_time(time_t* copy) {
  const time_t now = read_clock().tv_sec;
  return copy ? *copy = now : now;
}

EXPORTED int __wrap_gettimeofday(struct timeval* now, void* zone) {
  const struct timespec read = read_clock();
  if (now) *now = (struct timeval){read.tv_sec, read.tv_nsec / 1000};
  return zone ? gettimeofday(&(struct timeval){0}, zone) : 0;
}

EXPORTED int __wrap_clock_gettime(clockid_t clock, struct timespec* now) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE) return clock_gettime(clock, now);
  *now = read_clock();
  return 0;
}

EXPORTED int __wrap_timespec_get(struct timespec* now, int base) {
  if (base != TIME_UTC) return timespec_get(now, base);
  *now = read_clock();
  return base;
}

EXPORTED void __wrap_srand(unsigned seed) { note_seed(), srand(seed); }
EXPORTED void __wrap_srandom(unsigned seed) { note_seed(), srandom(seed); }
EXPORTED void __wrap_srand48(long seed) { note_seed(), srand48(seed); }
EXPORTED int __wrap_rand(void) { return (int)draw_integer(rand()); }
EXPORTED long __wrap_random(void) { return draw_integer(random()); }
EXPORTED long __wrap_lrand48(void) { return draw_integer(lrand48()); }
EXPORTED double __wrap_drand48(void) { return seeded ? drand48() : draw(drand48()); }

static double draw_afresh(void) {
  uint32_t bits;
  fill_randomly(&bits, sizeof bits);
  return draw(bits * 0x1p-32);
}

EXPORTED uint32_t __wrap_arc4random(void) { return (uint32_t)(draw_afresh() * 0x1p32); }
EXPORTED uint32_t __wrap_arc4random_uniform(uint32_t bound) { return (uint32_t)(draw_afresh() * bound); }
EXPORTED void __wrap_arc4random_buf(void* bytes, size_t size) { read_entropy(bytes, size); }
EXPORTED int __wrap_getentropy(void* bytes, size_t size) { return read_entropy(bytes, size), 0; }

EXPORTED ssize_t __wrap_getrandom(void* bytes, size_t size, unsigned flags) {
  (void)flags;
  read_entropy(bytes, size);
  return size;
}

// Version 4, and the variant of RFC 4122.
EXPORTED void __wrap_uuid_generate_random(unsigned char* uuid) {
  read_entropy(uuid, 16);
  uuid[6] = (uuid[6] & 0x0f) | 0x40;
  uuid[8] = (uuid[8] & 0x3f) | 0x80;
}

EXPORTED void __wrap_uuid_generate(unsigned char* uuid) { __wrap_uuid_generate_random(uuid); }
// NOLINTEND
