#pragma once

#include <pthread.h>
#include <stdint.h>
#include <unistd.h>

typedef pthread_mutex_t Lock;

static inline void lock_prepare(Lock* lock) { *lock = (Lock)PTHREAD_MUTEX_INITIALIZER; }
static inline void lock_take(Lock* lock) { pthread_mutex_lock(lock); }
static inline void lock_release(Lock* lock) { pthread_mutex_unlock(lock); }

static inline int64_t shared_get(int64_t* number) { return __atomic_load_n(number, __ATOMIC_RELAXED); }
static inline void shared_set(int64_t* number, int64_t value) {
  __atomic_store_n(number, value, __ATOMIC_RELAXED);
}

static inline int64_t this_process(void) { return getpid(); }
