#include "symbols/classify.h"

/* In each table the first match counts. */
typedef struct
{
  const char *pattern;
  StalCategory category;
} Rule;

/* File names that settle the category wherever the file lies. */
static const Rule name_rules[] = {
  /* Code that a JIT compiler made from the user's scripts. */
  { "perf-*.map", STAL_CATEGORY_USER },
  { "jitted-*.so", STAL_CATEGORY_USER },
  { "[JIT*", STAL_CATEGORY_USER },
  { "[anon:dalvik-jit*", STAL_CATEGORY_USER },
  /* Xcode moves an app's own code here in debug builds. */
  { "*.debug.dylib", STAL_CATEGORY_USER },

  { "libswiftCore.*", STAL_CATEGORY_RUNTIME },
  { "libswift_*", STAL_CATEGORY_RUNTIME },
  { "libobjc.*", STAL_CATEGORY_RUNTIME },
  { "libobjc-*", STAL_CATEGORY_RUNTIME },
  { "libv8*", STAL_CATEGORY_RUNTIME },
  { "libjvm.*", STAL_CATEGORY_RUNTIME },
  { "libcoreclr.*", STAL_CATEGORY_RUNTIME },
  { "libclrjit.*", STAL_CATEGORY_RUNTIME },

  /* Interpreters, which are the executable of a program that is a script. */
  { "node", STAL_CATEGORY_RUNTIME },
  { "libnode.*", STAL_CATEGORY_RUNTIME },
  { "python", STAL_CATEGORY_RUNTIME },
  { "python?", STAL_CATEGORY_RUNTIME },
  { "python?.?", STAL_CATEGORY_RUNTIME },
  { "python3.1?", STAL_CATEGORY_RUNTIME },
  { "libpython?.*", STAL_CATEGORY_RUNTIME },
  { "ruby", STAL_CATEGORY_RUNTIME },
  { "ruby?.?", STAL_CATEGORY_RUNTIME },
  { "libruby*", STAL_CATEGORY_RUNTIME },

  /* The vdso and anonymous regions. */
  { "[*]*", STAL_CATEGORY_SYSTEM },

  /* Loaders and C libraries, which containers and build folders hold in odd places. */
  { "dyld", STAL_CATEGORY_SYSTEM },
  { "dyld_sim", STAL_CATEGORY_SYSTEM },
  { "dyld_shared_cache*", STAL_CATEGORY_SYSTEM },
  { "libsystem_*.dylib", STAL_CATEGORY_SYSTEM },
  { "libdyld.dylib", STAL_CATEGORY_SYSTEM },
  { "libdispatch.dylib", STAL_CATEGORY_SYSTEM },
  { "ld-*.so*", STAL_CATEGORY_SYSTEM },
  { "libc.so*", STAL_CATEGORY_SYSTEM },
  { "libc-2.*.so", STAL_CATEGORY_SYSTEM },
};

/* Paths that settle the category even for a file that looks like an executable. */
static const Rule path_rules[] = {
  { "//anon*", STAL_CATEGORY_SYSTEM },
  { "/anon_hugepage*", STAL_CATEGORY_SYSTEM },
  { "/dev/zero*", STAL_CATEGORY_SYSTEM },

  { "/System/Library/Extensions/*", STAL_CATEGORY_SYSTEM },
  { "/system/bin/linker*", STAL_CATEGORY_SYSTEM },
  { "/system/framework/*", STAL_CATEGORY_SYSTEM },
  { "/apex/*", STAL_CATEGORY_SYSTEM },
  { "/data/dalvik-cache/*/system@*", STAL_CATEGORY_SYSTEM },
};

/* Where a binary lies that is not the executable. */
static const Rule folder_rules[] = {
  /* Packages that are installed beside the system's own. */
  { "*/site-packages/*", STAL_CATEGORY_LIBRARY },
  { "*/dist-packages/*", STAL_CATEGORY_LIBRARY },
  { "*/node_modules/*", STAL_CATEGORY_LIBRARY },
  { "/System/Volumes/Data/*", STAL_CATEGORY_LIBRARY },

  { "/lib/*", STAL_CATEGORY_SYSTEM },
  { "/lib32/*", STAL_CATEGORY_SYSTEM },
  { "/lib64/*", STAL_CATEGORY_SYSTEM },
  { "/usr/lib*", STAL_CATEGORY_SYSTEM },
  { "/usr/bin/*", STAL_CATEGORY_SYSTEM },
  { "/usr/sbin/*", STAL_CATEGORY_SYSTEM },
  { "/bin/*", STAL_CATEGORY_SYSTEM },
  { "/sbin/*", STAL_CATEGORY_SYSTEM },
  /* Android. */
  { "/system/*", STAL_CATEGORY_SYSTEM },
  { "/system_ext/*", STAL_CATEGORY_SYSTEM },
  { "/vendor/*", STAL_CATEGORY_SYSTEM },
  { "/product/*", STAL_CATEGORY_SYSTEM },
  /* Apple's systems, their simulators, and Xcode's copies of a device's libraries. */
  { "/System/*", STAL_CATEGORY_SYSTEM },
  { "/Library/Apple/*", STAL_CATEGORY_SYSTEM },
  { "/private/preboot/Cryptexes/*", STAL_CATEGORY_SYSTEM },
  { "*/RuntimeRoot/*", STAL_CATEGORY_SYSTEM },
  { "*DeviceSupport/*/Symbols/*", STAL_CATEGORY_SYSTEM },
};

static const char *const kernel_patterns[] = {
  "[kernel*",
  "[guest.kernel*",
  "vmlinux*",
  "vmlinuz*",
  "*.ko",
  "*.ko.*",
  "bpf_prog_*",
  "kernel.release*",
  "kernel.development*",
  "kernelcache*",
  "mach_kernel",
};

/* Any other name in brackets is a kernel module's. */
static const char *const region_patterns[] = {
  "[vdso*", "[vsyscall]", "[vectors]", "[sigpage]", "[heap]", "[stack*",
  "[anon*", "[unknown]",  "[JIT*",     "[uprobes]", "[*.*]",  "[* *]",
};

static const char *const shared_library_patterns[] = {
  "*.so", "*.so.*", "*.dylib", "*.dll", "*.node", "*.framework/*", "*.bundle/*",
};

/* These patterns are plain prefixes, since there can be a million functions. */
static const Rule function_rules[] = {
  /* Go. */
  { "runtime.", STAL_CATEGORY_RUNTIME },
  { "runtime/internal/", STAL_CATEGORY_RUNTIME },
  { "internal/runtime/", STAL_CATEGORY_RUNTIME },
  /* V8, and the code that it generates for itself. */
  { "v8::", STAL_CATEGORY_RUNTIME },
  { "_ZN2v8", STAL_CATEGORY_RUNTIME },
  { "_ZNK2v8", STAL_CATEGORY_RUNTIME },
  { "Builtins_", STAL_CATEGORY_RUNTIME },
  { "Builtin:", STAL_CATEGORY_RUNTIME },
  { "BytecodeHandler:", STAL_CATEGORY_RUNTIME },
  { "Stub:", STAL_CATEGORY_RUNTIME },
  /* Node.js, whose executable holds libuv too. */
  { "node::", STAL_CATEGORY_RUNTIME },
  { "uv_", STAL_CATEGORY_LIBRARY },
  /* What HotSpot generates for itself, in the same map as the user's methods. */
  { "StubRoutines", STAL_CATEGORY_RUNTIME },
  { "SafepointBlob", STAL_CATEGORY_RUNTIME },
  { "I2C/C2I adapters", STAL_CATEGORY_RUNTIME },
  { "_new_instance_Java", STAL_CATEGORY_RUNTIME },
  { "monitorenter", STAL_CATEGORY_RUNTIME },
  { "_new_array_", STAL_CATEGORY_RUNTIME },
  { "_complete_monitor_", STAL_CATEGORY_RUNTIME },
  /* Swift and Objective-C, when linked statically or reached through a stub. */
  { "swift::", STAL_CATEGORY_RUNTIME },
  { "__swift_", STAL_CATEGORY_RUNTIME },
  { "swift_retain", STAL_CATEGORY_RUNTIME },
  { "swift_release", STAL_CATEGORY_RUNTIME },
  { "swift_allocObject", STAL_CATEGORY_RUNTIME },
  { "objc_msgSend", STAL_CATEGORY_RUNTIME },
  /* glibc's inner names, which perf often prints as inlined and so without a binary. */
  { "__GI_", STAL_CATEGORY_SYSTEM },
  { "__libc_", STAL_CATEGORY_SYSTEM },
  /* The busiest of the rest, for programs that are linked statically. */
  { "_IO_", STAL_CATEGORY_SYSTEM },
  { "_dl_", STAL_CATEGORY_SYSTEM },
  { "__dlopen", STAL_CATEGORY_SYSTEM },
  { "__pthread_", STAL_CATEGORY_SYSTEM },
  { "__clock_gettime", STAL_CATEGORY_SYSTEM },
  { "__memc", STAL_CATEGORY_SYSTEM },
  { "__memm", STAL_CATEGORY_SYSTEM },
  { "__memset", STAL_CATEGORY_SYSTEM },
  { "__strc", STAL_CATEGORY_SYSTEM },
  { "__strl", STAL_CATEGORY_SYSTEM },
  { "__strn", STAL_CATEGORY_SYSTEM },
  { "__stpcpy", STAL_CATEGORY_SYSTEM },
  { "__printf_", STAL_CATEGORY_SYSTEM },
  { "__vfprintf", STAL_CATEGORY_SYSTEM },
  { "__vfscanf", STAL_CATEGORY_SYSTEM },
  { "__mpn_", STAL_CATEGORY_SYSTEM },
  { "__ieee754_", STAL_CATEGORY_SYSTEM },
};

/* Other people's code that is linked or inlined into the user's. What these call back is the
 * user's again. They count only where no rule above does. */
static const Rule embedded_rules[] = {
  /* The C library. */
  { "IO_validate_vtable", STAL_CATEGORY_SYSTEM },
  { "new_do_write", STAL_CATEGORY_SYSTEM },
  { "___pthread_", STAL_CATEGORY_SYSTEM },
  { "__condvar_", STAL_CATEGORY_SYSTEM },
  { "__stdio_", STAL_CATEGORY_SYSTEM },
  { "__printf", STAL_CATEGORY_SYSTEM },
  /* The C++ library's members, which debugging information names without their class. */
  { "_M_", STAL_CATEGORY_LIBRARY },
  { "_S_", STAL_CATEGORY_LIBRARY },
  { "__invoke", STAL_CATEGORY_LIBRARY },
  { "__gthread_", STAL_CATEGORY_LIBRARY },
  /* The Rust crates whose locks and waits have roles. */
  { "parking_lot::", STAL_CATEGORY_LIBRARY },
  { "parking_lot_core::", STAL_CATEGORY_LIBRARY },
  { "lock_api::", STAL_CATEGORY_LIBRARY },
  { "crossbeam_", STAL_CATEGORY_LIBRARY },
  { "rayon_core::", STAL_CATEGORY_LIBRARY },
  { "tokio::", STAL_CATEGORY_LIBRARY },
  { "mio::", STAL_CATEGORY_LIBRARY },
  /* The stubs that HotSpot generates. */
  { "call_stub", STAL_CATEGORY_RUNTIME },
  { "itable stub", STAL_CATEGORY_RUNTIME },
  { "vtable stub", STAL_CATEGORY_RUNTIME },
  /* The regular expressions that V8 compiles. */
  { "RegExp:", STAL_CATEGORY_RUNTIME },
  { "RegExp.", STAL_CATEGORY_RUNTIME },
  /* .NET's class libraries and stubs, and the leaves that dotnet-trace adds to every stack. */
  { "System.", STAL_CATEGORY_LIBRARY },
  { "Microsoft.AspNetCore.", STAL_CATEGORY_LIBRARY },
  { "Microsoft.Extensions.", STAL_CATEGORY_LIBRARY },
  { "stub<", STAL_CATEGORY_RUNTIME },
  { "CPU_TIME", STAL_CATEGORY_RUNTIME },
  { "UNMANAGED_CODE_TIME", STAL_CATEGORY_RUNTIME },
};

static const Rule *
find_prefix (const Rule *rules, gsize n_rules, const char *name)
{
  for (gsize i = 0; i < n_rules; i++)
    if (*name == *rules[i].pattern && g_str_has_prefix (name, rules[i].pattern))
      return &rules[i];
  return NULL;
}

static const Rule *
find_rule (const Rule *rules, gsize n_rules, const char *text)
{
  for (gsize i = 0; i < n_rules; i++)
    if (g_pattern_match_simple (rules[i].pattern, text))
      return &rules[i];
  return NULL;
}

static gboolean
is_shared_library (const char *path)
{
  /* Only the last component's extension counts, not that of a folder above it. */
  const char *slash = strrchr (path, '/');

  for (gsize i = 0; i < G_N_ELEMENTS (shared_library_patterns); i++)
    {
      const char *pattern = shared_library_patterns[i];
      if (g_pattern_match_simple (pattern, slash && !strchr (pattern, '/') ? slash : path))
        return TRUE;
    }
  return FALSE;
}

/* A Mach-O image whose path was not recorded goes by the start of its UUID. */
static gboolean
is_nameless (const char *path)
{
  return strlen (path) == 8 && strspn (path, "0123456789ABCDEF") == 8;
}

static gboolean
matches_any (const char *const *patterns, gsize n_patterns, const char *text)
{
  for (gsize i = 0; i < n_patterns; i++)
    if (g_pattern_match_simple (patterns[i], text))
      return TRUE;
  return FALSE;
}

gboolean
stal_is_kernel_binary (const char *name, const char *path)
{
  return matches_any (kernel_patterns, G_N_ELEMENTS (kernel_patterns), name) ||
         (g_pattern_match_simple ("[*]", name) &&
          !matches_any (region_patterns, G_N_ELEMENTS (region_patterns), name)) ||
         g_str_has_prefix (path, "/System/Library/Kernels/") ||
         (g_str_has_prefix (path, "/System/Library/Extensions/") && !strstr (path, ".bundle/"));
}

gboolean
stal_is_script_source (const char *path)
{
  static const char *const extensions[] = { ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx",
                                            ".py", ".rb",  ".php", ".lua", ".pl", NULL };
  const char *dot = strrchr (path, '.');

  return g_str_has_prefix (path, "node:") || strstr (path, "://") ||
         (dot && g_strv_contains (extensions, dot));
}

StalCategory
stal_classify_binary (const char *name, const char *path, StalBinaryRole role)
{
  const Rule *rule = find_rule (name_rules, G_N_ELEMENTS (name_rules), name);

  if (!rule)
    rule = find_rule (path_rules, G_N_ELEMENTS (path_rules), path);
  if (rule)
    return rule->category;
  if (stal_is_kernel_binary (name, path))
    return STAL_CATEGORY_SYSTEM;
  if (role == STAL_BINARY_EXECUTABLE ||
      (role == STAL_BINARY_UNKNOWN && !is_shared_library (*path ? path : name) &&
       !is_nameless (path)))
    return STAL_CATEGORY_USER;
  rule = find_rule (folder_rules, G_N_ELEMENTS (folder_rules), path);
  return rule ? rule->category : STAL_CATEGORY_LIBRARY;
}

/* For perf, .NET writes "void [Assembly] Type::Method()". A return type may name an assembly too,
 * but has no space after it. */
static const char *
skip_to_assembly (const char *name)
{
  for (const char *at = strstr (name, " ["); at; at = strstr (at + 1, " ["))
    if (g_str_has_prefix (at + 2 + strcspn (at + 2, "] "), "] "))
      return at + 2;
  return name;
}

StalCategory
stal_classify_function (const char *name, StalCategory binary)
{
  const Rule *rule = find_prefix (function_rules, G_N_ELEMENTS (function_rules), name);

  if (!rule && binary == STAL_CATEGORY_USER)
    rule = find_prefix (embedded_rules, G_N_ELEMENTS (embedded_rules), name + (*name == '<'));
  if (!rule && binary == STAL_CATEGORY_USER)
    rule = find_prefix (embedded_rules, G_N_ELEMENTS (embedded_rules), skip_to_assembly (name));
  if (rule)
    return rule->category;
  /* rbspy's mark on a method of Ruby's core or of an extension. */
  if (strstr (name, " [c function]"))
    return STAL_CATEGORY_RUNTIME;
  /* This name of HotSpot's must match whole, since as a prefix it would match the user's classes.
   */
  return g_str_equal (name, "Interpreter") ? STAL_CATEGORY_RUNTIME : binary;
}
