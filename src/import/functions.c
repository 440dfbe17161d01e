#include "import/functions.h"

StalFunctionId
stal_import_function (StalImport *import, StalStringId name, StalLibraryId binary,
                      StalFunctionFlags flags)
{
  return stal_builder_intern_function (import->builder, name, binary, flags);
}

StalLibraryId
stal_import_binary (StalImport *import, StalStringId path)
{
  const char *text = stal_string_pool_get (import->strings, path);
  const char *slash = strrchr (text, '/');

  return stal_builder_intern_binary (
      import->builder,
      slash && slash[1] ? stal_string_pool_add (import->strings, slash + 1, -1) : path, path);
}

void
stal_import_classify (StalImport *import)
{
}
