/* Plans as spreadsheets save them, and as ibsweep writes them. */
#include <libdiag/base/csv.h>
#include <tests/unit/sketch.h>

#define LINKS "leaf/1=a mlx5_0, leaf/6=b.site mlx5_2, leaf/7=b.site mlx5_3"
#define HEADER "StartDevice,StartPort,EndDevice,EndPort"
#define REST "leaf,6,b mlx5_2,1\nleaf,7,b mlx5_3,1\n"

typedef struct {
	const char *text;
	const char *outcome; /* what the audit, the notes or the refusal start with */
} Case;

/* clang-format off */
static const Case forms[] = {
	{ "leaf,1,a mlx5_0,1\n" REST, "ok" },
	{ "\xef\xbb\xbf" HEADER "\r\nleaf,1,a mlx5_0,1\r\n\r\n,,,\r\n" REST, "ok" },
	{ "sep=;\nHall 2, rack 3;;;\nRev;2;Sheet;1\nStart device;Start port;End device;End port\n"
	  "leaf;1;a;1\nleaf;6,0;b;mlx5_2\nleaf;7.0;b;mlx5_3/1", "ok" },
	{ "\tleaf\t1\ta\t1\n\tleaf\t6\tb mlx5_2\t1\n\tleaf\t7\tb mlx5_3\t1\n", "ok" },
	{ " LEAF , Port 1 ,\" A  MLX5_0 \", 01\n" REST, "ok" },
	{ "a,1,leaf,1\n" REST "leaf,1,a,1\n" HEADER "\n# leaf,2,c,1\n", "ok" },
	{ "EndPort,EndDevice,StartPort,StartDevice\n1,leaf,1,a\n6,leaf,1,b mlx5_2\n7,leaf,1,b mlx5_3", "ok" },
	{ "Rack,U,From,Port,Rack,U,To,Port,Metres\nR1,40,leaf,1,R2,3,a,1,100\n"
	  "R1,40,leaf,6,R2,5,b mlx5_2,1,100\nR1,40,leaf,7,R2,5,b mlx5_3,1,100", "ok" },
	{ HEADER ",Note\nleaf,1,a,1,\"two\nlines, \"\"quoted\"\"\"\n" REST, "ok" },
	{ "leaf,1/1/1,a,1\nleaf,1/3/2,b mlx5_2,1\nleaf,4/1,b mlx5_3,1\n", "ok" },
	/* The headings of the NDT files that NVIDIA's UFM writes. */
	{ "rack #,U height,#Fields:StartDevice,StartPort,StartDeviceLocation,EndDevice,EndPort,"
	  "EndDeviceLocation,U height_1,LinkType,Speed,_2,Cable Length,_3,_4,_5,_6,_7,State,Domain\n"
	  ",,leaf,Port 1,,a mlx5_0,Port 1,,,,,,,,,,,,Active,In-Scope\n"
	  "4,40,leaf,Port 6,,b mlx5_2,Port 1,,,Data,400G\n,,leaf,Port 7,,b mlx5_3,Port 1\n", "ok" },
	{ "#" HEADER ",LinkType\nA,A mlx5_0,LEAF,Port 1, Data\n" REST, "ok" },
	{ "a,a mlx5_0,leaf,1\nb,b mlx5_2,leaf,6\nb,b mlx5_3,leaf,7\n", "ok" },
	{ "b,b mlx5_3,leaf,6\nb,b mlx5_2,leaf,7\na,1,leaf,1\n", "critical, plan.miswired leaf/6" },
	{ HEADER ",Speed\na,IB Port 1,leaf,Port 1,400000\n" REST, "ok" },
	{ HEADER ",Speed\na,IB Port 1,leaf,Port 1,800000\n" REST, "critical, link.below-expected leaf/1" },
	{ "#" HEADER ",LinkType\nleaf,1,a,1,Data\nleaf,mgmt0,oob,Gi0/1,Mgmt\n" REST,
	  "plan:3: passed over 1 row with a LinkType other than Data" },
	{ HEADER ",LinkType\nleaf,1,a,1,Dtaa\n" REST, "ok" },
	{ "leaf,1,a,1\n" REST "leaf,Port 8,,,Disabled,Disconnected\nleaf,9,,\n",
	  "plan:4: passed over 2 rows with a port but no far end" },
	{ "leaf,1,a,1\n" REST "Total,14,,3\n", "plan:4: passed over 1 row with no link" },
	{ "leaf,1,a,1,4x NDR\n" REST, "ok" },
	{ "leaf,1,a,1,XDR\n" REST, "critical, link.below-expected leaf/1 a mlx5_0/1" },
	{ "From,Port,To,Port,Metres,Speed\nleaf,1,a,1,3,800\n" REST, "critical, link.below-expected leaf/1" },
	{ "laef,1,a,1\n" REST, "critical, plan.miswired leaf/1 a mlx5_0/1" },
	{ "leaf,1,a,1\n" REST "laef,2,c,1\n", "critical, plan.missing" },
};

static const Case refusals[] = {
	{ "", "plan: no link found" },
	{ HEADER "\n", "plan: no link found" },
	{ REST "leaf,l,a,1\n", "plan:3: 'leaf' and 'l' are not a name and a port" },
	{ REST "leaf,1,,1\n", "plan:3: '' and '1' are not a name and a port" },
	{ REST "leaf,1,a,\n", "plan:3: 'a' and '' are not a name and a port" },
	{ REST "leaf,1,a,ib1\n", "plan:3: 'a' and 'ib1' are not a name and a port" },
	{ REST "leaf,1.5,a,1\n", "plan:3: 'leaf' and '1.5' are not a name and a port" },
	{ REST "leaf,1\n", "plan:3: this looks like a link" },
	{ REST "leaf;1;a;1\n", "plan:3: this looks like a link" },
	{ REST "leaf 1 a 1\n", "plan:3: this looks like a link" },
	{ REST "leaf 1,a,1\n", "plan:3: this looks like a link" },
	{ REST "leaf1,a,1\n", "plan:3: this looks like a link" },
	{ "leaf,1,a,1,leaf,2\n", "plan: more than two columns name nodes" },
	{ HEADER "\n" REST ",,,,leaf,1,a,1\n", "plan:4: this looks like a link" },
	{ "leaf;1;a;1\n" HEADER "\n" REST, "plan:1: this looks like a link" },
	{ REST "leaf,1,\"a,1\n", "plan:3: a quote is not closed" },
	{ REST "leaf,17,a,1\n", "plan:3: leaf has no port 17; its ports are 1 to 16" },
	{ REST "leaf,0,a,1\n", "plan:3: leaf has no port 0" },
	{ REST "leaf,1,b,1\n", "plan:3: 'b' fits several nodes" },
	{ REST "leaf,6,a,1\n", "plan:3: leaf/6 has another link on line 1" },
	{ REST "leaf,1,leaf,1\n", "plan:3: leaf/1 is linked to itself" },
	{ REST "leaf,1,a,1,NDR\na,1,leaf,1,HDR\n", "plan:4: line 3 gives this link another rate" },
	{ HEADER ",Rate\nleaf,1,a,1,4xNRD\n", "plan:2: '4xNRD' is not a rate" },
	{ REST "leaf,1/1/1/2,a,1\n", "plan:3: cannot tell which port of leaf is 1/1/1/2" },
	{ REST "leaf,1/30/1,a,1\n", "plan:3: cannot tell which port of leaf is 1/30/1" },
	{ REST "leaf,1/1/2001,a,1\n", "plan:3: cannot tell which port of leaf is 1/1/2001; give its number. Did the spreadsheet" },
};
/* clang-format on */

static void check_plan(const DiagFabric *fabric, const Case *test)
{
	g_autoptr(GString) notes = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagPlan) plan = sketch_plan(test->text, fabric, notes, &error);
	g_autofree char *found = plan ? sketch_audit(fabric, &(DiagAuditOptions){ .plan = plan }) :
					g_strdup(error->message);
	const char *outcome = notes->len && !strcmp(found, "ok") ? notes->str : found;

	if (!g_str_has_prefix(outcome, test->outcome)) {
		g_test_message("%s", test->text);
		g_assert_cmpstr(outcome, ==, test->outcome);
	}
}

static void test_forms(void)
{
	g_autoptr(DiagFabric) fabric = sketch(LINKS, "");

	for (guint i = 0; i < G_N_ELEMENTS(forms); i++)
		check_plan(fabric, &forms[i]);
}

static void test_refusals(void)
{
	g_autoptr(DiagFabric) fabric = sketch(LINKS, "");

	for (guint i = 0; i < G_N_ELEMENTS(refusals); i++)
		check_plan(fabric, &refusals[i]);
}

static void test_labels_of_other_models(void)
{
	g_autoptr(DiagFabric) fabric = sketch(LINKS, "");
	DiagPort *port = sketch_port(fabric, "leaf/1");

	diag_node_set(port->node, DIAG_FIELD_DEVICE_ID, 0xd2f0);
	check_plan(fabric, &(Case){ "leaf,9/2,a,1\n" REST, "plan:1: cannot tell which port" });
	diag_port_set_panel(port, "9/2");
	check_plan(fabric, &(Case){ "leaf,9/2,a,1\n" REST, "ok" });
}

static void test_directors(void)
{
	g_autoptr(DiagFabric) fabric = sketch(LINKS, "");

	diag_node_set_description(sketch_port(fabric, "a mlx5_0/1")->node, "a ibp11s0f0");
	diag_node_set_description(sketch_port(fabric, "leaf/1")->node, "MF0;core-A:MCS8500/L06/U2");
#define OTHERS "core-a,Blade 6_Port 2/6,b mlx5_2,1\ncore-a,Blade 06_Port 2/7,b mlx5_3,1\n"
	check_plan(fabric, &(Case){ "CORE-A,Blade 6_Port 2/1,a,ibp11s0f0\n" OTHERS, "ok" });
	check_plan(fabric, &(Case){ "CORE-A,Blade 6_Port 1/1,a,a ibp11s0f0\n" OTHERS,
				    "critical, plan.miswired" });
	check_plan(fabric, &(Case){ OTHERS "CORE-A,Blade 6_Port 2/,a,1\n",
				    "plan:3: 'CORE-A' and 'Blade 6_Port 2/' are not a name" });
}

static void check_no_formula(const char *line, char separator)
{
	g_autoptr(GPtrArray) cells = diag_csv_split(line, separator);

	for (guint i = 0; i < cells->len; i++)
		g_assert_cmpuint(strspn(cells->pdata[i], "=+-@\t\r"), ==, 0);
}

static void check_written(const DiagFabric *fabric)
{
	g_autofree char *text = build_text(fabric, "plan");
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	g_assert_cmpuint(g_strv_length(lines), ==, 5);
	for (char **line = lines; *line; line++)
		for (const char *separator = ",;\t"; *separator; separator++)
			check_no_formula(*line, *separator);
	check_plan(fabric, &(Case){ text, "ok" });
}

static void test_awkward_names(void)
{
	static const char *const names[] = {
		"=1+1",
		"+x",
		"-x",
		"@SUM(A1)",
		"\t=1",
		"x;=1",
		"x,\"=1",
		"x\n=1",
		"x\t=1",
		"\uff1d1",
		"# x",
		"> x",
		"7",
		"0x12",
		"x \"y\"",
		"x\xff",
		"x\u00a0y",
		"x \u201cy\u201d",
		"",
		"Port 1",
		"mlx5_0",
		"LEAF",
		"b",
		"b.site mlx5_2",
		"MF0;x:MQM9700/U1",
		"x;1;y;1;z;1;2",
	};

	for (guint i = 0; i < 2 * G_N_ELEMENTS(names); i++) {
		g_autoptr(DiagFabric) fabric = sketch(LINKS, "");

		diag_node_set_description(sketch_port(fabric, i % 2 ? "leaf" : "a mlx5_0")->node,
					  names[i / 2]);
		diag_fabric_finish(fabric, NULL);
		check_written(fabric);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/plan/forms", test_forms);
	g_test_add_func("/plan/refusals", test_refusals);
	g_test_add_func("/plan/labels-of-other-models", test_labels_of_other_models);
	g_test_add_func("/plan/directors", test_directors);
	g_test_add_func("/plan/awkward-names", test_awkward_names);
	return g_test_run();
}
