/* Counts the library's allocations and threads, and makes each fail in turn.
 * It also takes away the CPU's clock.
 * Linked with --wrap for malloc, free, pthread_create, pthread_join and open. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "workload.h"

void *__real_malloc(size_t bytes);
void __real_free(void *block);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __real_pthread_join(pthread_t, void **);

static atomic_size_t requests, allocations, starts, largest;
static atomic_long live;
static size_t fail_from = SIZE_MAX, fail_to;

static int granted(void) {
  size_t number = requests++;
  return number < fail_from || number > fail_to;
}

void *__wrap_malloc(size_t bytes) {
  if (!granted()) return NULL;
  allocations++;
  live++;
  if (bytes > largest) largest = bytes;
  return __real_malloc(bytes);
}

void __wrap_free(void *block) {
  live--;
  __real_free(block);
}

static int is_blocked(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigismember(&mask, signal);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
  CHECK(is_blocked(SIGINT) && !is_blocked(SIGSEGV) && !is_blocked(SIGBUS));
  if (!granted()) return EAGAIN;
  starts++;
  live++;
  return __real_pthread_create(thread, attributes, run, argument);
}

int __wrap_pthread_join(pthread_t thread, void **result) {
  live--;
  return __real_pthread_join(thread, result);
}

/* The only files that the library opens are those of its control group. */
static const char *quota = "max 100000\n";

int __wrap_open(const char *path, int flags, ...) {
  int is_quota = strcmp(path, "/sys/fs/cgroup/game/cpu.max") == 0, ends[2];
  if (!is_quota && strcmp(path, "/proc/self/cgroup") != 0) return errno = ENOENT, -1;
  const char *text = is_quota ? quota : "0::/game/levels\n";
  CHECK(pipe2(ends, flags) == 0 && write(ends[1], text, strlen(text)) > 0 && close(ends[1]) == 0);
  return ends[0];
}

static dungeon_status watch(const workload *w, enum call call, const dungeon_options *options) {
  requests = allocations = starts = largest = 0;
  live = 0;
  dungeon_status status = perform(w, call, options);
  CHECK(live == 0 && !is_blocked(SIGINT));
  return status;
}

static int cpus(void) {
  cpu_set_t set;
  CHECK(sched_getaffinity(0, sizeof set, &set) == 0);
  return CPU_COUNT(&set);
}

static void fail_each_request(const workload *w, enum call call, const dungeon_options *options) {
  CHECK(watch(w, call, options) == DUNGEON_OK);
  int allocates = allocations > 0, refused = 0;
  for (size_t total = requests, first = 0; first < total; first++) {
    for (int lasting = 0; lasting < 2; lasting++) {
      fail_from = first, fail_to = lasting ? SIZE_MAX : first;
      dungeon_status status = watch(w, call, options);
      CHECK(status == DUNGEON_OK || status == DUNGEON_ERR_OUT_OF_MEMORY);
      refused |= status != DUNGEON_OK;
    }
  }
  fail_from = SIZE_MAX;
  CHECK(refused == allocates);
}

/* A sandbox may forbid the instruction that reads the CPU's clock. New threads inherit the ban.
 * On a Zen 5, they time themselves on a map that is at least as wide as it is high. */
static void forbid_the_clock(const dungeon_options *options) {
  if (prctl(PR_SET_TSC, PR_TSC_SIGSEGV) != 0) {
    puts("skipped: calls that may not read the CPU's clock, as it cannot be forbidden here");
    return;
  }
  workload wide = new_workload(2200, 4400, 4);
  for (enum call call = MIN_HP; call < CALLS; call++)
    CHECK(perform(&wide, call, options) == DUNGEON_OK);
  free_workload(&wide);
  CHECK(prctl(PR_SET_TSC, PR_TSC_ENABLE) == 0);
}

int main(void) {
  dungeon_options one = DUNGEON_OPTIONS_INIT, many = one, lent;
  many.threads = 4, lent = many;
  static char workspace[DUNGEON_ROUTE_WORKSPACE_SIZE(4400, 2200)];
  lent.workspace = workspace, lent.workspace_size = sizeof workspace;
  workload large = new_workload(4400, 2200, 4), thin = new_workload(256, 4000, 4);
  if (cpus() < 2) puts("skipped: failing thread starts, as there is one CPU");

  for (enum call call = MIN_HP; call < CALLS; call++) {
    /* Threads share each slab of a route by itself, and with no rules these are too small. */
    many.max_hp = call == ROUTE ? 1000000 : 0;
    CHECK(watch(&large, call, &one) == DUNGEON_OK && starts == 0);
    CHECK(largest <= (call >= TABLE ? 0 : call == ROUTE ? sizeof workspace : 8 * 2200));
    CHECK(watch(&thin, call, &many) == DUNGEON_OK && starts == 0 &&
          (call == ROUTE || allocations == 0));
    if (call != MIN_HP) {
      CHECK(watch(&large, call, &lent) == DUNGEON_OK && requests == 0);
      CHECK(watch(&large, call, &many) == DUNGEON_OK);
      /* On some CPUs, a plain table is faster on one thread than on two. */
      CHECK((starts > 0) == (cpus() > 1) || (call == TABLE && cpus() == 2));
      CHECK(call != SOLVE || (starts < 4 && starts < (size_t)cpus()));
    }
    fail_each_request(&large, call, &many);
  }
  dungeon_options capped = many;
  capped.max_hp = 1000000;
  CHECK(watch(&large, TABLE, &capped) == DUNGEON_OK && (starts > 0) == (cpus() > 1));
  fail_each_request(&large, TABLE, &capped);
  dungeon_options scalar = many;
  scalar.backend = DUNGEON_BACKEND_SCALAR;
  CHECK(watch(&large, TABLE, &scalar) == DUNGEON_OK && (starts > 0) == (cpus() > 2));

  forbid_the_clock(&many);

  int lowest_free = dup(1);
  close(lowest_free);
  quota = "150000 100000\n";
  CHECK(watch(&large, SOLVE, &many) == DUNGEON_OK && starts == 0);
  quota = "200000 100000\n";
  CHECK(watch(&large, SOLVE, &many) == DUNGEON_OK && starts == (cpus() > 1));
  CHECK(dup(1) == lowest_free);

  free_workload(&large);
  free_workload(&thin);
  puts("faults passed");
  return 0;
}
