#include <libdiag/audit/merge.h>
#include <libdiag/fabric/private.h>

enum {
	MAX_CLAUSES = 3
};

DiagSubject diag_subject_link(const DiagPort *port)
{
	return port && port->peer && !diag_port_is_first_end(port) ? port->peer : port;
}

DiagSubject diag_subject_node(const DiagNode *node)
{
	return node;
}

DiagSubject diag_subject_host(const DiagFabric *fabric, const char *host)
{
	return host ? diag_fabric_host_adapters(fabric, host) : NULL;
}

void diag_finding_about(DiagFinding *finding, DiagSubject subject)
{
	if (subject)
		g_ptr_array_add(diag_finding_merging(finding)->subjects, (gpointer)subject);
}

void diag_finding_add_link(DiagFinding *finding, const DiagPort *a, const DiagPort *b)
{
	g_ptr_array_add(finding->ports, (gpointer)a);
	g_ptr_array_add(finding->ports, (gpointer)b);
	diag_finding_merging(finding)->of_links = TRUE;
}

void diag_finding_explains(DiagFinding *finding, DiagCause cause, DiagSubject subject)
{
	DiagTopic topic = { cause, subject };

	if (subject)
		g_array_append_val(diag_finding_merging(finding)->explains, topic);
}

static guint hash_topic(gconstpointer data)
{
	const DiagTopic *topic = data;

	return g_direct_hash(topic->subject) + topic->cause;
}

static gboolean is_same_topic(gconstpointer a, gconstpointer b)
{
	const DiagTopic *one = a, *other = b;

	return one->cause == other->cause && one->subject == other->subject;
}

/* A finding that is not ignored takes over from one that is. */
static void claim(GHashTable *leaders, DiagTopic topic, DiagFinding *leader)
{
	const DiagFinding *earlier = g_hash_table_lookup(leaders, &topic);

	if (topic.cause != DIAG_CAUSE_NONE && (!earlier || (earlier->excuse && !leader->excuse)))
		g_hash_table_insert(leaders, g_memdup2(&topic, sizeof(topic)), leader);
}

static void claim_all(GHashTable *leaders, const DiagMerging *merging, DiagFinding *leader)
{
	for (guint i = 0; i < merging->subjects->len; i++)
		claim(leaders, (DiagTopic){ merging->cause, merging->subjects->pdata[i] }, leader);
	for (guint i = 0; i < merging->explains->len; i++)
		claim(leaders, g_array_index(merging->explains, DiagTopic, i), leader);
}

static gboolean is_intended(DiagFinding *finding)
{
	return diag_finding_merging(finding)->rank == DIAG_RANK_INTENT;
}

/* An ignored finding never joins one that counts, and takes in none that is more severe. */
static gboolean can_lead(DiagFinding *leader, DiagFinding *finding)
{
	if (is_intended(leader) && diag_finding_merging(finding)->is_inexcusable)
		return FALSE;
	if (!leader->excuse)
		return !finding->excuse;
	return finding->excuse || finding->severity <= leader->severity || is_intended(leader);
}

static DiagFinding *find_leader(GHashTable *leaders, DiagFinding *finding)
{
	const DiagMerging *merging = diag_finding_merging(finding);
	DiagFinding *first = NULL;
	guint n_explained = 0;

	for (guint i = 0; i < merging->subjects->len; i++) {
		DiagTopic topic = { merging->cause, merging->subjects->pdata[i] };
		DiagFinding *leader = g_hash_table_lookup(leaders, &topic);

		if (leader && can_lead(leader, finding)) {
			first = first ?: leader;
			n_explained++;
		}
	}
	return n_explained >= (merging->n_needed ?: merging->subjects->len) ? first : NULL;
}

/* The rules' names settle a tie, so that the order of their rows does not. */
static int leaders_first(gconstpointer a, gconstpointer b)
{
	DiagFinding *one = *(DiagFinding *const *)a, *other = *(DiagFinding *const *)b;
	int by_rank = diag_finding_merging(other)->rank - diag_finding_merging(one)->rank;
	int by_severity = (int)other->severity - (int)one->severity;

	return by_rank ?: by_severity ?: strcmp(one->rule->name, other->rule->name);
}

/* The place that the leader's message opens with is not said again. */
static const char *clause_of(DiagFinding *finding, const DiagFinding *leader)
{
	const char *clause = diag_finding_merging(finding)->clause;
	const char *colon = strstr(finding->message, ": ");
	gsize place = colon ? colon + 2 - finding->message : 0;

	if (clause)
		return clause;
	return finding->message + (strncmp(finding->message, leader->message, place) ? 0 : place);
}

static void add_clauses(DiagFinding *leader)
{
	GString *text = g_string_new(leader->message);
	guint count = 0;

	for (guint i = 0; i < leader->merged->len; i++) {
		const char *clause = clause_of(leader->merged->pdata[i], leader);

		if (*clause && !strstr(text->str, clause) && ++count <= MAX_CLAUSES)
			g_string_append_printf(text, "; %s", clause);
	}
	if (count > MAX_CLAUSES)
		g_string_append_printf(text, "; and %u more", count - MAX_CLAUSES);
	g_free(leader->message);
	leader->message = g_string_free(text, FALSE);
}

static void take_in(DiagFinding *leader, DiagFinding *finding)
{
	g_ptr_array_add(leader->merged, finding);
	if (!is_intended(leader))
		leader->severity = MAX(leader->severity, finding->severity);
}

void diag_findings_merge(GPtrArray *findings)
{
	g_autoptr(GHashTable) leaders =
		g_hash_table_new_full(hash_topic, is_same_topic, g_free, NULL);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();
	g_autofree DiagFinding **all = NULL;
	gsize count;

	g_ptr_array_extend(ranked, findings, NULL, NULL);
	g_ptr_array_sort(ranked, leaders_first);
	for (guint i = 0; i < ranked->len; i++) {
		DiagFinding *finding = ranked->pdata[i];
		DiagFinding *leader = find_leader(leaders, finding);

		if (leader) {
			take_in(leader, finding);
			g_hash_table_add(taken, finding);
		}
		/* A finding with n_needed is about only some of its subjects, so it claims none. */
		if (!diag_finding_merging(finding)->n_needed)
			claim_all(leaders, diag_finding_merging(finding), leader ?: finding);
	}
	all = (DiagFinding **)g_ptr_array_steal(findings, &count);
	for (gsize i = 0; i < count; i++) {
		if (g_hash_table_contains(taken, all[i]))
			continue;
		add_clauses(all[i]);
		g_ptr_array_add(findings, all[i]);
	}
}
