#include "support/test.h"
#include "support/traces.h"
#include "symbols/module.h"

/* @frames are lines of `perf script` without their addresses, each perhaps with a source line. */
static void
check (const char *frames, const char *expected)
{
  g_auto (GStrv) lines = g_strsplit (frames, "\n", -1);
  g_autoptr (GString) text = g_string_new ("app 1 1.0: 1 cycles:\n");
  g_autoptr (GString) found = g_string_new (NULL);

  for (char **line = lines; *line; line++)
    g_string_append_printf (text, **line == ' ' ? " %s\n" : "\t  10 %s\n", *line);
  g_string_append_c (text, '\n');
  const StalTrace *trace = stal_test_load_text (text->str);
  for (StalStackId id = trace->stacks.nodes.len - 1; id > 0; id--)
    {
      const StalFunction *function =
          stal_trace_get_function (trace, trace->stacks.nodes.data[id].function);
      const StalLibrary *module =
          function->module == STAL_NONE ? NULL : &trace->libraries.data[function->module];

      ck_assert (!module || (module->is_module && module->category == function->category));
      g_string_append_printf (found, "%s=%c ", module ? module->name : "",
                              *stal_category_get_name (function->category));
    }
  ck_assert_str_eq (g_strchomp (found->str), expected);
  stal_trace_unref (trace);
}

STAL_TEST (a_go_package_under_test_is_the_users)
{
  check ("go/parser.Parse (/a)\ngo/parser.TestParse (/a)\n /go/src/go/parser/parser_test.go:1\n"
         "fmt.Sprint (/a)\nruntime.main (/a)",
         "go/parser=u go/parser=u fmt=l runtime=r");
}

STAL_TEST (go_packages_are_found_only_in_go)
{
  check ("go/parser.Parse (/a)\nexample.com/a/b%2ev2.(*T).m (/a)\nf.part.0 (/a)\nmain.main "
         "(/a)\nruntime.main (/a)\nother.name (/b)",
         "go/parser=l example.com/a/b.v2=u =u main=u runtime=r =u");
}

STAL_TEST (classes_are_no_namespaces)
{
  check ("std::sort<int> (/a)\ngeo::area (/a)\nShape::area (/a)\nWeb::Page::load (/a)\nlist::list "
         "(/a)\nlist::add (/a)\nmain::{lambda()#1}::operator() (/a)",
         "std=l geo=u =u Web=u =u =u =u");
}

STAL_TEST (a_dependency_folder_makes_its_whole_module_a_library)
{
  check ("dep::f (/a)\n /h/.cargo/registry/dep/lib.rs:1\n<dep::T as core::Show>::g "
         "(/a)\nMd.parse() (/a)\n /p/.build/checkouts/md/Sources/Mark/A.swift:1\n"
         "Site.Page.f() (/a)\n /p/Sources/site/A.swift:1\nstatic Swift.Int.f() -> () "
         "(/a)\nSite.Page.g() (/a)",
         "dep=l dep=l Mark=l site=u Swift=l =u");
}

STAL_TEST (jit_frames_have_packages)
{
  check ("Ljava/io/File;::read (/tmp/perf-1.map)\norg.shop.Cart.add (/tmp/perf-1.map)\nJS:*f "
         "/s/node_modules/@a/b/c.js:1:2 (/tmp/perf-1.map)\n"
         "JS:~g /s/app.js:1:2 (/tmp/perf-1.map)\nJS:h node:fs:1:2 (/tmp/perf-1.map)",
         "java.io=l org.shop=u @a/b=l app.js=u node:fs=l");
}

#define JIT " (/tmp/perf-1.map)\n"

STAL_TEST (common_java_libraries_are_not_the_users)
{
  check ("io.netty.Buffer.read" JIT "org.springframework.web.Servlet.run" JIT
         "io.nettykit.Till.open (/tmp/perf-1.map)",
         "io.netty=l org.springframework.web=l io.nettykit=u");
}

STAL_TEST (the_classes_of_a_virtual_machine_are_not_the_users)
{
  check ("long java.lang.invoke.LambdaForm$MH/0x00007f81.invoke(java.lang.Object, long)" JIT
         "java/util/Map.get(Ljava/lang/Object;)V" JIT "scala.Option.map" JIT
         "void org.shop.Cart$$Lambda$1/0x0800.run()" JIT "java.lang.String Main.name() (/a)",
         "java.lang.invoke=l java.util=l scala=l org.shop=u =u");
  check ("System.Linq.il!System.Linq.Enumerable.Sum()" JIT
         "instance int32[] [System.Linq] System.Linq.Set::ToArray()" JIT
         "class [System.Runtime]System.String [Shop] Shop.Cart::Name()" JIT "CPU_TIME (/a)",
         "=l =l =u =r");
}

STAL_TEST (scripts_are_told_apart_by_their_paths)
{
  check ("py::loads:/usr/lib/python3.12/json/__init__.py" JIT
         "py::get:/s/.venv/site-packages/web/api.py" JIT "py::f:<frozen posixpath>" JIT
         "py::main:/s/json/__init__.py" JIT "PyNumber_Add (/usr/bin/python3.12)",
         "=l =l =l =u =r");

  const StalTrace *trace =
      stal_test_load_text ("run (shop/json.py:1);decode (json/decoder.py:2);wait (threading.py:3);"
                           "get (C:\\env\\Lib\\site-packages\\web.py:4);add - /s/lib/cart.rb:5;"
                           "add - /usr/lib/ruby/3.1.0/set.rb:6;each [c function] - (unknown) 1\n");
  g_autoptr (GString) found = g_string_new (NULL);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    g_string_append_c (found,
                       *stal_category_get_name (
                           trace->functions.data[trace->stacks.nodes.data[id].function].category));
  ck_assert_str_eq (found->str, "ulllulr");
  stal_trace_unref (trace);
}

STAL_TEST (a_toolchains_sources_are_not_the_users)
{
  check ("find (/a)\n /usr/bin/../lib/gcc/x/12/../../../../include/c++/12/algo.h:1\n"
         "size (/a)\n /X.app/Developer/SDKs/MacOSX.sdk/vector:1\n"
         "a.b/c.F (/a)\n a.b/c@v1.2.0/c.go:1\nmain (/a)\n /s/include/main.c:1",
         "=l =l a.b/c=l =u");
}

STAL_TEST (a_line_of_a_header_does_not_take_a_function_from_the_user)
{
  const StalTrace *trace =
      stal_test_load_text ("app 1 1.0: 1 cycles:\n\t10 f (/a)\n  /usr/include/ctype.h:1\n\n"
                           "app 1 2.0: 1 cycles:\n\t20 f (/a)\n  /s/main.c:1\n\n");

  ck_assert_int_eq (trace->functions.data[trace->stacks.nodes.data[1].function].category,
                    STAL_CATEGORY_USER);
  stal_trace_unref (trace);
}

STAL_TEST (copies_of_a_rust_function_are_one)
{
  const StalTrace *trace =
      stal_test_load_text ("app 1 1.0: 1 cycles:\n\t10 a::f::h0123456789abcdef (/a)\n\n"
                           "app 1 2.0: 1 cycles:\n\t10 _ZN1a1f17hfedcba9876543210E (/a)\n\n");
  g_autofree char *folded = stal_test_fold_samples (trace, NULL);

  ck_assert_str_eq (folded, "a::f 2\n");
  ck_assert_uint_eq (trace->stacks.nodes.len, 2);
  stal_trace_unref (trace);
}

STAL_TEST (slice_names_are_not_taken_for_code)
{
  const StalTrace *trace = stal_test_load_text (
      "[{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1,\"name\":\"net::Get(home page)\"}]");

  ck_assert_uint_eq (trace->libraries.len, 0);
  STAL_ARRAY_FOREACH (function, &trace->functions)
    ck_assert_str_eq (function->short_name, function->name);
  stal_trace_unref (trace);
}

/* A pass over the name for each of its bytes would take hours. */
STAL_TEST (long_runs_of_digits_and_positions_take_one_pass)
{
  g_autofree char *digits = g_strnfill (4 << 20, '1');
  g_autofree char *swift = g_strconcat (digits, " App.f() -> ()", NULL);
  g_autoptr (GString) script = g_string_new ("JS:f app.js");

  stal_assert_taken_str (stal_module_dup_swift (swift, ""), "App");
  while (script->len < 8 << 20)
    g_string_append (script, ":1");
  stal_assert_taken_str (stal_module_dup_script_path (script->str, ""), "app.js");
}
