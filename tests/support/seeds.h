/* For build-aux/fuzz, which starts from every small input of the tests. */
#pragma once

/* If STAL_SEEDS names a folder, copies the input at @path into its subfolder for the target: "zip",
 * "packed" for what is compressed or in UTF-16, and else @format unless that is NULL. The members
 * of a folder or zip go to "bundle", in the form of fuzz/bundle.h. */
void stal_test_keep_seed (const char *path, const char *format);
