// The least that any search of a tree costs: it lists, opens, reads and closes on every core, and looks at no byte.
// It passes over hidden entries and links, and knows no ignore rules.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK = 128 * 1024, MAX_WAITING = 1 << 20, MAX_THREADS = 8 };

static char *waiting[MAX_WAITING];
static int count, busy;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void visit(const char *path, char *buffer) {
  DIR *folder = opendir(path);
  if (!folder) exit(2);
  for (struct dirent *entry; (entry = readdir(folder));) {
    if (entry->d_name[0] == '.') continue;
    if (entry->d_type == DT_REG) {
      int file = openat(dirfd(folder), entry->d_name, O_RDONLY);
      if (file < 0) exit(2);
      while (read(file, buffer, CHUNK) == CHUNK) continue;
      close(file);
    } else if (entry->d_type == DT_DIR) {
      pthread_mutex_lock(&lock);
      if (count == MAX_WAITING || asprintf(&waiting[count++], "%s/%s", path, entry->d_name) < 0) exit(2);
      pthread_cond_signal(&changed);
      pthread_mutex_unlock(&lock);
    }
  }
  closedir(folder);
}

static void *work(void *unused) {
  char *buffer = aligned_alloc(4096, CHUNK);
  pthread_mutex_lock(&lock);
  while (count > 0 || busy > 0) {
    if (count == 0) {
      pthread_cond_wait(&changed, &lock);
      continue;
    }
    char *path = waiting[--count];
    busy++;
    pthread_mutex_unlock(&lock);
    visit(path, buffer);
    free(path);
    pthread_mutex_lock(&lock);
    busy--;
  }
  pthread_cond_broadcast(&changed);
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t threads[MAX_THREADS];
  long cores = sysconf(_SC_NPROCESSORS_ONLN);
  long others = (cores < MAX_THREADS ? cores : MAX_THREADS) - 1;
  waiting[count++] = strdup(".");
  for (long at = 0; at < others; at++) pthread_create(&threads[at], NULL, work, NULL);
  work(NULL);
  for (long at = 0; at < others; at++) pthread_join(threads[at], NULL);
}
