// The peer of scan.py: Hyperscan in block mode, counting the lines that each pattern matches.
//
//   hyperscan PATTERNS            prints the index of each pattern that Hyperscan refuses, and why
//   hyperscan PATTERNS FILE_LIST  prints the CPU seconds of compiling, and then one count per pattern
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <hs/hs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK = 1 << 17 };  // small enough to stay in the cache between the read and the scan

static char *buffer;
static size_t capacity, block_length, block_start;  // block_start: the bytes scanned before this block
static size_t *counted_up_to, *counts;

static void *allocated(void *memory) {
    if (!memory) errx(2, "out of memory");
    return memory;
}

static const char **read_lines(const char *path, unsigned *count) {
    FILE *file = fopen(path, "r");
    if (!file) err(2, "%s", path);
    const char **lines = NULL;
    char *line = NULL;
    size_t room = 0;
    for (*count = 0; getline(&line, &room, file) > 0; ++*count) {
        lines = allocated(reallocarray(lines, *count + 1, sizeof *lines));
        lines[*count] = allocated(strndup(line, strcspn(line, "\n")));
    }
    free(line);
    fclose(file);
    return lines;
}

static void print_refused(const char **patterns, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        hs_database_t *database;
        hs_compile_error_t *error;
        if (hs_compile(patterns[i], HS_FLAG_MULTILINE, HS_MODE_BLOCK, NULL, &database, &error)) {
            printf("%u %s\n", i, error->message);
            hs_free_compile_error(error);
        } else {
            hs_free_database(database);
        }
    }
}

static int on_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags, void *context) {
    if (block_start + to < counted_up_to[id]) return 0;
    const char *line_end = memchr(buffer + to, '\n', block_length - to);
    counted_up_to[id] = block_start + (line_end - buffer) + 1;
    counts[id]++;
    return 0;
}

// Scans blocks of whole lines.
static void scan(const char *path, const hs_database_t *database, hs_scratch_t *scratch) {
    int file = open(path, O_RDONLY);
    if (file < 0) err(2, "%s", path);
    for (size_t held = 0;;) {
        if (held + CHUNK > capacity) buffer = allocated(realloc(buffer, capacity = 2 * (held + CHUNK)));
        ssize_t got = read(file, buffer + held, CHUNK);
        if (got < 0) err(2, "%s", path);
        if (got == 0 && held == 0) break;
        if (got == 0) buffer[held] = '\n', got = 1;  // the last line had no end
        const char *last_newline = memrchr(buffer + held, '\n', got);
        held += got;
        if (!last_newline) continue;
        block_length = last_newline - buffer + 1;
        if (hs_scan(database, buffer, block_length - 1, 0, scratch, on_match, NULL)) errx(2, "cannot scan %s", path);
        block_start += block_length;
        held -= block_length;
        memmove(buffer, buffer + block_length, held);
    }
    close(file);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) errx(2, "usage: hyperscan PATTERNS [FILE_LIST]");
    unsigned count, path_count;
    const char **patterns = read_lines(argv[1], &count);
    if (argc == 2) return print_refused(patterns, count), 0;

    unsigned *flags = allocated(calloc(count, sizeof *flags)), *ids = allocated(calloc(count, sizeof *ids));
    for (unsigned i = 0; i < count; i++) flags[i] = HS_FLAG_MULTILINE, ids[i] = i;
    hs_database_t *database;
    hs_compile_error_t *error;
    hs_scratch_t *scratch = NULL;
    if (hs_compile_multi(patterns, flags, ids, count, HS_MODE_BLOCK, NULL, &database, &error))
        errx(2, "pattern %d: %s", error->expression, error->message);
    if (hs_alloc_scratch(database, &scratch)) errx(2, "out of memory");
    printf("%f\n", (double)clock() / CLOCKS_PER_SEC);

    counts = allocated(calloc(count, sizeof *counts));
    counted_up_to = allocated(calloc(count, sizeof *counted_up_to));
    const char **paths = read_lines(argv[2], &path_count);
    for (unsigned i = 0; i < path_count; i++) scan(paths[i], database, scratch);
    for (unsigned i = 0; i < count; i++) printf("%zu\n", counts[i]);
}
