/* The symbols are synthetic. */
#include "support/test.h"
#include "symbols/swift/swift.h"

#define PARSE "$s3Geo6ParserV5parseySiSSF"

static const struct
{
  const char *symbol, *name, *module;
} examples[] = {
  { PARSE, "Parser.parse(_:)", "Geo" },
  { "_" PARSE ".cold.1", "Parser.parse(_:)", "Geo" },
  { "$S3Geo4areaSiyF", "area()", "Geo" },
  { "$e3Geo4move_2toySi_SdtYaKF", "move(_:to:)", "Geo" },
  { "$s3Geo4swapyyxz_q_ztSHRzr0_lF", "swap<A, B>(_:_:)", "Geo" },
  { "$s3Geo3allyyxxQpRvzlF", "all<each A>(_:)", "Geo" },
  { "$s3Geo9ShapeListV04drawB0yyF", "ShapeList.drawShape()", "Geo" },
  { "$s3Geo0010bcher_kvaXyyF", NULL, NULL },
  { "$s3Geo009bcher_kvayyF", "bücher()", "Geo" },
  { "$s3Geo5PointV2eeoiySbAC_ACtFZ", "static Point.== infix(_:_:)", "Geo" },
  { "$s3Geo4MeshC4sizeACSi_tcfC", "Mesh.__allocating_init(size:)", "Geo" },
  { "$s3Geo4MeshCfD", "Mesh.__deallocating_deinit", "Geo" },
  { "$s3Geo4MeshC4size4_A1BLLSivs", "Mesh.size.setter", "Geo" },
  { "$s3Geo4MeshCyS2iciM", "Mesh.subscript.modify", "Geo" },
  { "$sSS3GeoE4slugSSvg", "String.slug.getter", "Geo" },
  { "$sSl3GeoSH7ElementRpzrlE5tallySiyF", "Collection<>.tally()", "Geo" },
  { "$sSo6NSViewC4drawyyFTO", "@nonobjc NSView.draw()", NULL },
  { PARSE "yycfU_", "closure #1 in Parser.parse(_:)", "Geo" },
  { PARSE "yycfU0_SbyXKfu_TA",
    "partial apply for implicit closure #1 in closure #2 in Parser.parse(_:)", "Geo" },
  { PARSE "4stepL_yyF", "step #1 () in Parser.parse(_:)", "Geo" },
  { PARSE "5StateL_V5resetyyF", "reset() in State #1 in Parser.parse(_:)", "Geo" },
  { PARSE "fA_", "default argument 0 of Parser.parse(_:)", "Geo" },
  { PARSE "Si_Tg5Tf4nd_n", "specialized Parser.parse(_:)", "Geo" },
  { PARSE "4helpSiTf1cn_n", "specialized Parser.parse(_:)", "Geo" },
  { PARSE "TY0_", "Parser.parse(_:)", "Geo" },
  { PARSE "TQ12_Tm", "Parser.parse(_:)", "Geo" },
  { "$sSi3Geo5ShapeA2aBP4areaSdyFTW", "protocol witness for Shape.area() in conformance Int",
    "Geo" },
  { "$sSSSbIeggd_SSSbIegnr_TR",
    "thunk for @escaping @callee_guaranteed (@guaranteed String) -> (@unowned Bool)", NULL },
  { "$sSDySSSaySiGGSgWOh", "outlined destroy of [String : [Int]]?", NULL },
  { "$sSi1x_yycSgtWOc", "outlined init with copy of (x: Int, (() -> ())?)", NULL },
  { "$s3Geo4TreeV4LeafVySi_SSGMa", "type metadata accessor for Tree<Int>.Leaf<String>", "Geo" },
  { "$s3Geo5PointVwxx", "destroy for Point", "Geo" },
  { "$s3Geo4MeshC6shared_WZ", "one-time initialization function for shared", "Geo" },
  { "$s", NULL, NULL },
  { "$s3Geo", NULL, NULL },
  { "$s3Geo9area", NULL, NULL },
  { "$s3Geo4areaAZyF", NULL, NULL },
  { "$s3Geo0Z0SiyF", NULL, NULL },
  { "$s99999999999999999999a", NULL, NULL },
  { "$sS99999999i", NULL, NULL },
  { PARSE "Si", NULL, NULL },
  { PARSE "T", NULL, NULL },
};

STAL_TEST (swift_is_read_whole_or_not_at_all)
{
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_auto (StalDemangled) result = { 0 };
      stal_demangle (examples[i].symbol, &result);
      ck_assert_msg (g_strcmp0 (result.name, examples[i].name) == 0, "%s gave %s",
                     examples[i].symbol, result.name ? result.name : "nothing");
      ck_assert_pstr_eq (result.module, examples[i].module);
    }
}

static gboolean
reads_repeated (const char *start, const char *part, guint count)
{
  g_autoptr (GString) symbol = g_string_new (start);
  g_auto (StalDemangled) result = { 0 };

  for (guint i = 0; i < count; i++)
    g_string_append (symbol, part);
  return stal_demangle_swift (symbol->str, &result);
}

STAL_TEST (swift_is_bounded_in_depth_and_size)
{
  ck_assert (reads_repeated ("$sSi", "Sg", 100));
  ck_assert (!reads_repeated ("$sSi", "Sg", 1000));
  ck_assert (!reads_repeated ("$sSi", "Sg", 100000));
}

STAL_TEST (swift_references_cannot_double_without_end)
{
  g_autoptr (GString) symbol = g_string_new ("$sSiSg");

  for (int level = 0; level < 26; level++)
    {
      g_auto (StalDemangled) result = { 0 };
      if (level < 8 || level > 16)
        ck_assert_int_eq (stal_demangle (symbol->str, &result), level < 8);
      g_string_append_printf (symbol, "_A%ctSg", 'A' + level);
    }
}

static void
mutate (GString *symbol, GRand *random)
{
  static const char alphabet[] = G_CSET_DIGITS G_CSET_A_2_Z G_CSET_a_2_z "___$.";
  const char *other = examples[g_rand_int_range (random, 0, G_N_ELEMENTS (examples))].symbol;
  int at = g_rand_int_range (random, 2, (int) symbol->len + 1);
  int choice = g_rand_int_range (random, 0, 4);

  if (choice < 2 && (gsize) at < symbol->len)
    g_string_erase (symbol, at, 1);
  if (choice == 3)
    g_string_insert (symbol, at, other + g_rand_int_range (random, 0, (int) strlen (other)));
  else if (choice > 0)
    g_string_insert_c (symbol, at, alphabet[g_rand_int_range (random, 0, sizeof alphabet - 1)]);
}

STAL_TEST (damaged_swift_gives_valid_text_or_nothing)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint n_read = 0;

  for (gsize i = 0; i < 20000; i++)
    {
      g_autoptr (GString) symbol = g_string_new (examples[i % G_N_ELEMENTS (examples)].symbol);
      g_auto (StalDemangled) result = { 0 };
      for (gsize j = 0; j <= i % 3; j++)
        mutate (symbol, random);
      gboolean read = stal_demangle (symbol->str, &result);
      if (read ? !*result.name || !g_utf8_validate (result.name, -1, NULL) : result.name != NULL)
        ck_abort_msg ("%s", symbol->str);
      n_read += read ? 1 : 0;
    }
  ck_assert_uint_gt (n_read, 0);
}
