/* Saves each kind of export, with the slow part on a worker. A file is replaced whole or not at
 * all. Each function completes @task with a boolean, and takes the reference to it. */
#pragma once

#include "app/export/subjects.h"

typedef void (*StalSave) (const StalSubjects *subjects, StalDocument *document, const char *path,
                          GTask *task);

void stal_save_picture (const StalSubjects *subjects, StalDocument *document, const char *path,
                        GTask *task);
void stal_save_timeline (const StalSubjects *subjects, StalDocument *document, const char *path,
                         GTask *task);
void stal_save_table (const StalSubjects *subjects, StalDocument *document, const char *path,
                      GTask *task);
void stal_save_folded (const StalSubjects *subjects, StalDocument *document, const char *path,
                       GTask *task);
