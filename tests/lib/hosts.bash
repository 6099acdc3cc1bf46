# shellcheck shell=bash
# For the tests of hosts: pods in rails.

rails() { "$SOURCE_DIR/tests/fabrics/rails" "$@"; }

# rails_up UNITS HOSTS RAILS: started and routed.
rails_up() { fabric_up <(rails "$@") && fabric_route; }

# without TEXT...: a topology without the nodes whose descriptions match, and their links.
without() {
	awk -v RS= -v ORS='\n\n' -v gone="$(IFS='|' && echo "$*")" '$0 !~ "# \"(" gone ")\"( enh|\n)"' |
		grep -vE "\"($(IFS='|' && echo "$*"))\""
}

# Each finding of a JSON report on standard input, but those that only inform.
findings() { jq -r '.findings[] | select(.severity != "info") | "\(.severity) \(.rule)"'; }
