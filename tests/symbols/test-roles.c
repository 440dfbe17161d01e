#include "support/test.h"
#include "symbols/roles-table.h"
#include "symbols/roles.h"
#include "symbols/short-name.h"

#define CASE(name, origin, role)                                                                   \
  {                                                                                                \
    name, STAL_ORIGIN_##origin, STAL_ROLE_##role                                                   \
  }

static const struct
{
  const char *name;
  StalOrigin origin;
  StalRole role;
} cases[] = {
  CASE ("malloc", PROGRAM, ALLOCATOR),
  CASE ("cfree@GLIBC_2.2.5", SYSTEM, ALLOCATOR),
  CASE ("__GI___libc_free", UNKNOWN, ALLOCATOR),
  CASE ("unlink_chunk.constprop.0", SYSTEM, ALLOCATOR),
  CASE ("libc.so.1`malloc+0x1c", UNKNOWN, ALLOCATOR),
  CASE ("malloc_report", PROGRAM, NONE),
  CASE ("free_list", PROGRAM, NONE),
  CASE ("free", SCRIPT, NONE),
  CASE ("free(Node*)", PROGRAM, NONE),
  CASE ("Pool::free(void*)", PROGRAM, NONE),
  CASE ("read", SYSTEM, IO),
  CASE ("read", PROGRAM, NONE),
  CASE ("read@plt", PROGRAM, IO),
  CASE ("__libc_read", PROGRAM, IO),
  CASE ("read (app.py:3)", UNKNOWN, NONE),
  CASE ("read(_:)", PROGRAM, NONE),
  CASE ("__read_nocancel", SYSTEM, IO),
  CASE ("pread64", SYSTEM, IO),
  CASE ("close$NOCANCEL", SYSTEM, IO),
  CASE ("poll", PROGRAM, NONE),
  CASE ("__poll", SYSTEM, WAIT),
  CASE ("___pthread_mutex_lock", UNKNOWN, LOCK),
  CASE ("pthread_mutex_init", SYSTEM, NONE),
  CASE ("__pthread_clockjoin_ex", SYSTEM, WAIT),
  CASE ("__futex_abstimed_wait_common64", SYSTEM, FUTEX),
  CASE ("start_thread", SYSTEM, NONE),
  CASE ("do_syscall_64", KERNEL, SYSCALL),
  CASE ("entry_SYSCALL_64", KERNEL, SYSCALL),
  CASE ("el0_svc_common.constprop.0", KERNEL, SYSCALL),
  CASE ("__x64_sys_pread64", KERNEL, IO),
  CASE ("sys_write_[k]", KERNEL, IO),
  CASE ("__arm64_sys_futex", KERNEL, FUTEX),
  CASE ("__x64_sys_epoll_wait", KERNEL, WAIT),
  CASE ("__x64_sys_accept4", KERNEL, WAIT),
  CASE ("do_sys_poll", KERNEL, WAIT),
  CASE ("syscall.Accept4", PROGRAM, WAIT),
  CASE ("golang.org/x/sys/unix.EpollWait", PROGRAM, WAIT),
  CASE ("sun/nio/ch/Net.accept", PROGRAM, WAIT),
  CASE ("__x64_sys_getuid", KERNEL, SYSCALL),
  CASE ("kmalloc", KERNEL, KERNEL),
  CASE ("mutex_lock", KERNEL, KERNEL),
  CASE ("futex_wait", KERNEL, KERNEL),
  CASE ("asm_exc_page_fault", KERNEL, PAGE_FAULT),
  CASE ("page_fault", PROGRAM, NONE),
  CASE ("asm_sysvec_apic_timer_interrupt", KERNEL, INTERRUPT),
  CASE ("do_idle", KERNEL, HALT),
  CASE ("DYLD-STUB$$swift_retain", PROGRAM, ALLOCATOR),
  CASE ("objc_release_x8", SYSTEM, ALLOCATOR),
  CASE ("objc_msgSend", SYSTEM, NONE),
  CASE ("__psynch_mutexwait", SYSTEM, LOCK),
  CASE ("__workq_kernreturn", SYSTEM, WAIT),
  CASE ("-[NSLock lock]", SYSTEM, LOCK),
  CASE ("CFRunLoopRun", SYSTEM, NONE),
  CASE ("operator new[](unsigned long)", PROGRAM, ALLOCATOR),
  CASE ("std::__1::mutex::lock()", SYSTEM, LOCK),
  CASE ("void std::vector<int, std::allocator<int> >::_M_realloc_insert<int>(int*, int&&)", PROGRAM,
        ALLOCATOR),
  CASE ("app::mutex::lock()", PROGRAM, NONE),
  CASE ("sync::Mutex::Lock()", PROGRAM, NONE),
  CASE ("std::thread::sleep::h0123456789abcdef", PROGRAM, WAIT),
  CASE ("std::sync::mpsc::Receiver<T>::recv", PROGRAM, RECEIVE),
  CASE ("<std::sync::mutex::MutexGuard<T> as core::ops::drop::Drop>::drop", PROGRAM, LOCK),
  CASE ("<alloc::raw_vec::RawVec<u8>>::grow_one", PROGRAM, ALLOCATOR),
  CASE ("alloc::raw_vec::RawVec<T,A>::ptr", PROGRAM, NONE),
  CASE ("core::ptr::drop_in_place<std::sync::mutex::Mutex<u8>>", PROGRAM, NONE),
  CASE ("runtime.mallocgc", PROGRAM, ALLOCATOR),
  CASE ("runtime.gcBgMarkWorker.func2", PROGRAM, COLLECTOR),
  CASE ("sync.(*Mutex).Unlock", PROGRAM, LOCK),
  CASE ("main.(*Mutex).Lock", PROGRAM, NONE),
  CASE ("sync.(*Once).Do", PROGRAM, NONE),
  CASE ("runtime.futex.abi0", PROGRAM, FUTEX),
  CASE ("runtime.chanrecv1", PROGRAM, RECEIVE),
  CASE ("java/lang/Thread.join_[j]", PROGRAM, WAIT),
  CASE ("Ljava/io/FileOutputStream;::writeBytes", PROGRAM, IO),
  CASE ("void java.lang.Thread.join(long)", PROGRAM, WAIT),
  CASE ("java.lang.Thread.run", PROGRAM, NONE),
  CASE ("Monitor::wait(bool)", SYSTEM, WAIT),
  CASE ("Monitor::wait(bool)", PROGRAM, NONE),
  CASE ("G1Affine::add", UNKNOWN, NONE),
  CASE ("(garbage collector)", UNKNOWN, COLLECTOR),
  CASE ("(idle)", UNKNOWN, HALT),
  CASE ("(program)", UNKNOWN, NONE),
  CASE ("_PyObject_Malloc", PROGRAM, ALLOCATOR),
  CASE ("take_gil", PROGRAM, LOCK),
  CASE ("", UNKNOWN, NONE),
};

STAL_TEST (names_and_their_near_misses)
{
  g_autoptr (GString) wrong = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *short_name = stal_shorten_name (cases[i].name, STAL_LANGUAGE_NATIVE);
      StalRole role =
          stal_find_role (cases[i].name, short_name ? short_name : cases[i].name, cases[i].origin)
              .role;
      if (role != cases[i].role)
        g_string_append_printf (wrong, "%s has role %d\n", cases[i].name, role);
    }
  ck_assert_str_eq (wrong->str, "");
}

/* A name that normalising would change could never match. */
STAL_TEST (every_name_in_the_table_can_be_found)
{
  for (gsize i = 0; i < stal_n_role_groups; i++)
    for (const char *const *name = stal_role_groups[i].names; *name; name++)
      {
        const StalRoleGroup *group = &stal_role_groups[i];
        g_autofree char *example = g_strdup (*name);
        StalRoleKey key;

        if (g_str_has_suffix (example, "*"))
          example[strlen (example) - 1] = 'x';
        stal_role_key_init (&key, example, example);
        ck_assert_str_eq (key.text, example);
        ck_assert_msg (stal_find_role (example, example,
                                       group->scope >= STAL_KNOWN_IN_KERNEL ? STAL_ORIGIN_KERNEL
                                                                            : STAL_ORIGIN_SYSTEM)
                               .role == group->role,
                       "%s has two roles", *name);
      }
}
