/* For a preloaded library that stands in for the functions of another. */
#pragma once

#include <dlfcn.h>

/* The function that @name would be without this library. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static void *found;                                                                            \
    if (!__atomic_load_n (&found, __ATOMIC_RELAXED))                                               \
      __atomic_store_n (&found, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED);                       \
    (__typeof__ (&(name))) __atomic_load_n (&found, __ATOMIC_RELAXED);                             \
  })
