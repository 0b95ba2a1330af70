#pragma once

#include <stdint.h>
#include <windows.h>

typedef SRWLOCK Lock;

static inline void lock_prepare(Lock* lock) { InitializeSRWLock(lock); }
static inline void lock_take(Lock* lock) { AcquireSRWLockExclusive(lock); }
static inline void lock_release(Lock* lock) { ReleaseSRWLockExclusive(lock); }

static inline int64_t shared_get(int64_t* number) { return InterlockedCompareExchange64(number, 0, 0); }
static inline void shared_set(int64_t* number, int64_t value) { InterlockedExchange64(number, value); }

static inline int64_t this_process(void) { return GetCurrentProcessId(); }
