#include "support/test.h"
#include "symbols/short-name.h"

static void
check (StalLanguage language, const char *name, const char *expected)
{
  g_autofree char *short_name = stal_shorten_name (name, language);

  ck_assert_str_eq (short_name ? short_name : name, expected);
}

STAL_TEST (cxx_and_rust_lose_arguments_and_return_types)
{
  static const char *const cases[][2] = {
    { "area(int, char const*)", "area" },
    { "unsigned long geo::sum<std::pair<int, long> >(int) const", "geo::sum<…>" },
    { "a::B<int>::operator()(void (*)(int)) const", "a::B<…>::operator()" },
    { "a::B::operator<(a::B const&)", "a::B::operator<" },
    { "a::B::operator->()", "a::B::operator->" },
    { "a::S& a::operator<< <int>(a::S&, int)", "a::operator<< <…>" },
    { "operator new(unsigned long)", "operator new" },
    { "a::B::operator bool() const", "a::B::operator bool" },
    { "a::f(int)::{lambda(int)#1}::operator()(int) const", "a::f::{lambda#1}::operator()" },
    { "(anonymous namespace)::f[abi:cxx11](int)", "(anonymous)::f" },
    { "decltype (g(1)) a::f<int>(int)", "a::f<…>" },
    { "non-virtual thunk to a::B::f(int)", "non-virtual thunk to a::B::f" },
    { "a::f(int)@plt", "a::f@plt" },
    { "<a::Box<T> as b::Show>::f::{{closure}}", "<a::Box<…> as b::Show>::f::{{closure}}" },
    { "a::<impl b::Show for c::D<T>>::f", "a::<impl b::Show for c::D<…>>::f" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    check (STAL_LANGUAGE_NATIVE, cases[i][0], cases[i][1]);
}

STAL_TEST (swift_objective_c_and_broken_names_stay_whole)
{
  static const char *const names[] = { "-[View(Layout) move::]",
                                       "closure #1 in Site.build(sources:)",
                                       "swap<A>(_:_:)",
                                       "static Site.main()",
                                       "run()",
                                       "run (job.py:3)",
                                       "a::f<int(",
                                       "(",
                                       "<",
                                       "(::)" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    check (STAL_LANGUAGE_NATIVE, names[i], names[i]);
}

STAL_TEST (long_package_paths_go)
{
  check (STAL_LANGUAGE_GO, "go/parser.ParseFile", "go/parser.ParseFile");
  check (STAL_LANGUAGE_GO, "example.com/a/b.(*T[x/y.Z]).m", "b.(*T[…]).m");
  check (STAL_LANGUAGE_GO, "example.com/a/v2.F", "a/v2.F");
  check (STAL_LANGUAGE_JAVA, "Lorg/a/B;::f->Ljava/io/C;::g", "B::f->C::g");
  check (STAL_LANGUAGE_JAVA, "void org.a.B.f(int)", "B.f");
  check (STAL_LANGUAGE_JAVASCRIPT, "JS:*f /srv/app/a.js:1:2", "JS:*f a.js:1:2");
}
