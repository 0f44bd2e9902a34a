#include "streams.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

// It is there if `runtime:` asks for a sanitizer.
__attribute__((weak)) void __sanitizer_set_report_fd(void* descriptor);

static int requests, replies, errors;

void take_over_streams(void) {
  requests = fcntl(0, F_DUPFD_CLOEXEC, 3);
  replies = fcntl(1, F_DUPFD_CLOEXEC, 3);
  errors = fcntl(2, F_DUPFD_CLOEXEC, 3);
  if (dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0) < 0 || dup2(memfd_create("stdout", MFD_CLOEXEC), 1) < 0 ||
      dup2(memfd_create("stderr", MFD_CLOEXEC), 2) < 0) {
    perror("cannot redirect the standard streams");
    exit(1);
  }
  if (__sanitizer_set_report_fd) __sanitizer_set_report_fd((void*)(intptr_t)errors);  // NOLINT: its own convention
  atexit(pass_on_last_words);
}

bool receive(Text* input) {
  static char block[1 << 16];
  ssize_t size;
  while ((size = read(requests, block, sizeof block)) < 0 && errno == EINTR) continue;
  if (size > 0) append_bytes(input, block, size);
  return size > 0;
}

static void write_all(int descriptor, const char* bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t written = write(descriptor, bytes + done, size - done);
    if (written < 0 && errno != EINTR) _exit(1);
    if (written > 0) done += written;
  }
}

void send_replies(Text* output) {
  write_all(replies, output->bytes, output->size);
  output->size = 0;
}

static void append_stream(Text* reply, FILE* stream, int descriptor, const char* key) {
  fflush(stream);
  const off_t size = lseek(descriptor, 0, SEEK_CUR);
  if (size <= 0) return;
  char* bytes = allocate(size);
  if (pread(descriptor, bytes, size, 0) != size) abort();
  append_format(reply, ",\"%s\":", key);
  append_string(reply, bytes, size);
  free(bytes);
  lseek(descriptor, 0, SEEK_SET);
}

void append_printed(Text* reply) {
  append_stream(reply, stdout, 1, "stdout");
  append_stream(reply, stderr, 2, "stderr");
}

PrintMarks mark_printed(void) {
  fflush(stdout);
  fflush(stderr);
  return (PrintMarks){lseek(1, 0, SEEK_CUR), lseek(2, 0, SEEK_CUR)};
}

void discard_printed(PrintMarks marks) {
  mark_printed();
  lseek(1, marks.output, SEEK_SET);
  lseek(2, marks.errors, SEEK_SET);
}

void pass_on_last_words(void) {
  char words[2048];
  const off_t size = lseek(2, 0, SEEK_CUR), kept = size < (off_t)sizeof words ? size : (off_t)sizeof words;
  if (kept > 0 && pread(2, words, kept, size - kept) == kept) write_all(errors, words, kept);
}
