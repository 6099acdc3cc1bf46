/* The rules of STANDIN_FAULTS, and the log of requests, which uses the same words. */
#include "standin.h"

#include <inttypes.h>

typedef struct {
	GPtrArray *conditions; /* words that the request's description must hold */
	GPtrArray *actions;
	uint64_t nth, distinct, times, matched;
	GHashTable *seen; /* request to its place among the distinct ones */
} Rule;

/* clang-format off */
static const struct {
	const char *name;
	bool numeric;
} conditions[] = {
	{ "device", false },
	{ "class",  true },
	{ "method", true },
	{ "attr",   true },
	{ "mod",    true },
	{ "lid",    true },
	{ "route",  false },
	{ "guid",   true },
	{ "mkey",   true },
};

static const struct {
	const char *name;
	enum { FLAG, NUMBER, TEXT } type;
	unsigned offset, implied;
} actions[] = {
	{ "drop",       FLAG,   offsetof(Faults, drop) },
	{ "drop-reply", FLAG,   offsetof(Faults, drop_reply) },
	{ "vanish",     FLAG,   offsetof(Faults, vanish) },
	{ "ignore",     FLAG,   offsetof(Faults, ignore) },
	{ "repeat",     FLAG,   offsetof(Faults, repeat) },
	{ "eintr-poll", FLAG,   offsetof(Faults, eintr_poll) },
	{ "eintr-read", FLAG,   offsetof(Faults, eintr_read) },
	{ "sigint",     FLAG,   offsetof(Faults, sigint) },
	{ "busy",       NUMBER, offsetof(Faults, status), STATUS_BUSY },
	{ "redirect",   NUMBER, offsetof(Faults, status), STATUS_REDIRECT },
	{ "status",     NUMBER, offsetof(Faults, status) },
	{ "short",      NUMBER, offsetof(Faults, short_size) },
	{ "late",       NUMBER, offsetof(Faults, late_ms) },
	{ "patch",      TEXT,   offsetof(Faults, patch) },
};
/* clang-format on */

static GPtrArray *rules;
static FILE *log_file;

static void apply_action(Faults *faults, const char *word)
{
	g_autofree char *name = g_strdup(word);
	const char *value = word + strlen(word) - strlen(split_word(name));

	for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
		void *field = G_STRUCT_MEMBER_P(faults, actions[i].offset);

		if (strcmp(name, actions[i].name) != 0)
			continue;
		if (actions[i].type == FLAG)
			*(bool *)field = true;
		else if (actions[i].type == TEXT)
			*(const char **)field = value;
		else
			*(unsigned *)field = actions[i].implied ?: parse_number(value);
		return;
	}
	die("STANDIN_FAULTS: unknown word '%s'", word);
}

/* The condition as describe() would spell it, or NULL if it is none. */
static char *parse_condition(const char *key, const char *value)
{
	for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
		if (strcmp(key, conditions[i].name) != 0)
			continue;
		if (conditions[i].numeric)
			return g_strdup_printf(" %s=0x%" PRIx64 " ", key, parse_number(value));
		return g_strdup_printf(" %s=%s ", key, value);
	}
	return NULL;
}

static void parse_word(Rule *rule, const char *word)
{
	g_autofree char *key = g_strdup(word);
	const char *value = split_word(key);
	char *condition = parse_condition(key, value);

	if (condition) {
		g_ptr_array_add(rule->conditions, condition);
	} else if (!strcmp(key, "nth")) {
		rule->nth = parse_number(value);
	} else if (!strcmp(key, "distinct")) {
		rule->distinct = parse_number(value);
	} else if (!strcmp(key, "times")) {
		rule->times = strcmp(value, "all") ? parse_number(value) : UINT64_MAX;
	} else {
		apply_action(&(Faults){ 0 }, word);
		g_ptr_array_add(rule->actions, g_strdup(word));
	}
}

static void parse_rule(const char *text)
{
	g_auto(GStrv) words = g_strsplit_set(text, " \t\n", 0);
	Rule *rule = g_new0(Rule, 1);

	rule->conditions = g_ptr_array_new();
	rule->actions = g_ptr_array_new();
	rule->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (char **word = words; *word; word++)
		if (**word)
			parse_word(rule, *word);
	if (!rule->actions->len)
		die("STANDIN_FAULTS: the rule '%s' has no action", text);
	if (!rule->times)
		rule->times = rule->nth ? 1 : UINT64_MAX;
	rule->nth = MAX(rule->nth, 1);
	g_ptr_array_add(rules, rule);
}

static void start(void)
{
	g_auto(GStrv) texts = g_strsplit(getenv("STANDIN_FAULTS") ?: "", ";", 0);
	const char *path = getenv("STANDIN_LOG");

	rules = g_ptr_array_new();
	for (char **text = texts; *text; text++)
		if (*g_strstrip(*text))
			parse_rule(*text);
	log_file = path && *path ? fopen(path, "ae") : NULL;
}

/* Every word has a space on both sides, so that a condition is a substring. */
static char *describe(const Device *device, const Packet *request, uint64_t guid)
{
	g_autofree char *route = route_text(request);

	return g_strdup_printf(" device=%s class=0x%x method=0x%x attr=0x%" PRIx64 " mod=0x%" PRIx64
			       " lid=0x%" PRIx64 " route=%s guid=0x%" PRIx64 " mkey=0x%" PRIx64 " ",
			       device->name, request->mad.class, request->mad.method,
			       GET(request->mad.attribute), GET(request->mad.modifier),
			       GET(request->lid), route, guid,
			       is_smp(request) ? GET(request->mad.mkey) : 0);
}

/* A resend has the place of the original. The data counts: it holds a counter query's port. */
static unsigned distinct_place(Rule *rule, const char *description, const Packet *request)
{
	g_autofree char *data = g_base64_encode(request->mad.data, SMP_SIZE);
	char *key = g_strconcat(description, data, NULL);
	unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(rule->seen, key));

	if (!place)
		place = g_hash_table_size(rule->seen) + 1;
	g_hash_table_insert(rule->seen, key, GUINT_TO_POINTER(place));
	return place;
}

static bool fires(Rule *rule, const char *description, const Packet *request)
{
	for (unsigned i = 0; i < rule->conditions->len; i++)
		if (!strstr(description, rule->conditions->pdata[i]))
			return false;
	if (rule->distinct && distinct_place(rule, description, request) != rule->distinct)
		return false;
	rule->matched++;
	return rule->matched >= rule->nth && rule->matched - rule->nth < rule->times;
}

Faults faults_for(const Device *device, const Packet *request, uint64_t guid)
{
	g_autofree char *description = NULL;
	Faults faults = {
		.ignore = setting("STANDIN_IGNORE_SETS", 0),
		.drop = is_smp(request) && is_lid_routed(request) &&
			setting("STANDIN_DROP_LID_SMPS", 0),
	};

	if (!rules)
		start();
	if (!rules->len && !log_file)
		return faults;
	description = describe(device, request, guid);
	if (log_file) {
		fprintf(log_file, "%.*s\n", (int)strlen(description) - 2, description + 1);
		fflush(log_file);
	}
	for (unsigned i = 0; i < rules->len; i++) {
		Rule *rule = rules->pdata[i];

		if (fires(rule, description, request))
			for (unsigned j = 0; j < rule->actions->len; j++)
				apply_action(&faults, rule->actions->pdata[j]);
	}
	return faults;
}
