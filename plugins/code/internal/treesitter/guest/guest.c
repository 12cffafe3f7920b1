// The WebAssembly module's interface: it parses a text and reports what a query captures in the tree.
// ../generate links it with tree-sitter and the grammars, each of which is exported under its own name.

// The library is included whole, because counting the lexer's steps needs the inside of TSParser.
#include "lib.c"

#define EXPORT(name) __attribute__((export_name(#name)))

// tick tells the host that a little more work has been done. The host ends a call that has gone on for too long.
__attribute__((import_module("host"), import_name("tick"))) void tick(void);

// A tick stands for about a millisecond of lexing, or of parsing and matching.
enum { CHARACTERS_PER_TICK = 1 << 14, CALLBACKS_PER_TICK = 1 << 4 };

typedef struct {
  uint32_t match, name, start, end;
} Capture;

static Array(Capture) captures;
static uint32_t characters, callbacks;
static void (*advance)(TSLexer *, bool);

// A grammar's handwritten scanner can loop without ever returning to the parser, so characters are counted too.
static void counting_advance(TSLexer *lexer, bool skip) {
  if (++characters % CHARACTERS_PER_TICK == 0) tick();
  advance(lexer, skip);
}

static bool count_callback(void) {
  if (++callbacks % CALLBACKS_PER_TICK == 0) tick();
  return false;
}

static bool on_parse_progress(TSParseState *state) { return count_callback(); }
static bool on_query_progress(TSQueryCursorState *state) { return count_callback(); }

EXPORT(allocate) void *allocate(uint32_t size) { return ts_malloc(size + 1); }
EXPORT(release) void release(void *memory) { ts_free(memory); }

// query_new returns a query, or the offset of its first error as a negative number, counted from -1.
EXPORT(query_new) int32_t query_new(const TSLanguage *language, const char *source, uint32_t length) {
  uint32_t offset;
  TSQueryError error;
  TSQuery *query = ts_query_new(language, source, length, &offset, &error);
  return query ? (int32_t)query : -1 - (int32_t)offset;
}

// A slice of the module's memory is returned as its address in the high half and its size in the low half.
static uint64_t slice(const void *address, uint32_t size) { return (uint64_t)(uint32_t)address << 32 | size; }

// capture_name returns an empty slice after the query's last name.
EXPORT(capture_name) uint64_t capture_name(const TSQuery *query, uint32_t index) {
  if (index >= ts_query_capture_count(query)) return 0;
  uint32_t length;
  const char *name = ts_query_capture_name_for_id(query, index, &length);
  return slice(name, length);
}

// is_any_of reports whether a capture's text is one of the strings in the steps that follow the capture's own.
static bool is_any_of(const TSQuery *query, const TSQueryMatch *match, const TSQueryPredicateStep *step,
                      const char *text) {
  for (uint32_t i = 0; i < match->capture_count; i++) {
    if (match->captures[i].index != step->value_id) continue;
    uint32_t start = ts_node_start_byte(match->captures[i].node);
    uint32_t end = ts_node_end_byte(match->captures[i].node);
    for (const TSQueryPredicateStep *s = step + 1; s->type == TSQueryPredicateStepTypeString; s++) {
      uint32_t length;
      const char *word = ts_query_string_value_for_id(query, s->value_id, &length);
      if (length == end - start && memcmp(word, text + start, length) == 0) return true;
    }
  }
  return false;
}

// The library leaves predicates to its callers. These two are known: #any-of? and #not-any-of?.
static bool satisfies_predicates(const TSQuery *query, const TSQueryMatch *match, const char *text) {
  uint32_t count;
  const TSQueryPredicateStep *steps = ts_query_predicates_for_pattern(query, match->pattern_index, &count);
  for (uint32_t i = 0; i < count; i++) {
    if (i > 0 && steps[i - 1].type != TSQueryPredicateStepTypeDone) continue;
    uint32_t length;
    const char *operator = ts_query_string_value_for_id(query, steps[i].value_id, &length);
    bool is_negated = length > 4 && memcmp(operator, "not-", 4) == 0;
    if (is_any_of(query, match, &steps[i + 1], text) == is_negated) return false;
  }
  return true;
}

typedef struct {
  const char *bytes;
  uint32_t length;
} Text;

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  const Text *text = payload;
  *length = offset < text->length ? text->length - offset : 0;
  return text->bytes + offset;
}

static TSTree *parse(const TSLanguage *language, Text *text) {
  TSParser *parser = ts_parser_new();
  advance = parser->lexer.data.advance;
  parser->lexer.data.advance = counting_advance;
  if (!ts_parser_set_language(parser, language)) abort();
  TSInput input = {.payload = text, .read = read_text, .encoding = TSInputEncodingUTF8};
  TSParseOptions options = {.progress_callback = on_parse_progress};
  TSTree *tree = ts_parser_parse_with_options(parser, NULL, input, options);
  ts_parser_delete(parser);
  if (!tree) abort();
  return tree;
}

// run returns the captures of all matches that start within max_depth of the root. They last until the next run.
EXPORT(run) uint64_t run(const TSLanguage *language, const TSQuery *query, uint32_t max_depth, const char *bytes,
                         uint32_t length) {
  // A text takes the same number of ticks whatever came before it.
  characters = callbacks = 0;
  array_clear(&captures);

  Text text = {bytes, length};
  TSTree *tree = parse(language, &text);
  TSQueryCursor *cursor = ts_query_cursor_new();
  TSQueryCursorOptions options = {.progress_callback = on_query_progress};
  ts_query_cursor_set_max_start_depth(cursor, max_depth);
  ts_query_cursor_exec_with_options(cursor, query, ts_tree_root_node(tree), &options);

  TSQueryMatch match;
  for (uint32_t number = 0; ts_query_cursor_next_match(cursor, &match); number++) {
    if (!satisfies_predicates(query, &match, bytes)) continue;
    for (uint32_t i = 0; i < match.capture_count; i++) {
      TSNode node = match.captures[i].node;
      Capture capture = {number, match.captures[i].index, ts_node_start_byte(node), ts_node_end_byte(node)};
      array_push(&captures, capture);
    }
  }
  ts_query_cursor_delete(cursor);
  ts_tree_delete(tree);
  return slice(captures.contents, captures.size * sizeof(Capture));
}
