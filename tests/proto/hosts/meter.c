/* Preloaded into a host, it prints the most heap and the most resident memory that the host held.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>

void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* block);

static atomic_long held;
static atomic_long most;

static void* counted(void* block) {
  const long now = held += (long)malloc_usable_size(block);
  if (now > most) most = now;
  return block;
}

void* malloc(size_t size) { return counted(__libc_malloc(size)); }
void* calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }
void* memalign(size_t alignment, size_t size) { return counted(__libc_memalign(alignment, size)); }
void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void** block, size_t alignment, size_t size) {
  *block = memalign(alignment, size);
  return *block != NULL ? 0 : ENOMEM;
}

void* realloc(void* block, size_t size) {
  held -= (long)malloc_usable_size(block);
  return counted(__libc_realloc(block, size));
}

void free(void* block) {
  held -= (long)malloc_usable_size(block);
  __libc_free(block);
}

__attribute__((destructor)) static void report(void) {
  FILE* const status = fopen("/proc/self/status", "r");
  char line[256];
  long resident = 0;
  while (status != NULL && fgets(line, sizeof line, status) != NULL) {
    sscanf(line, "VmHWM: %ld", &resident);
  }
  fprintf(stderr, "\nmeter: %ld %ld\n", (long)most, resident * 1024);
}
