# shellcheck shell=bash
# Both read ibaudit's JSON on standard input.

findings() { jq -r '.findings[] | "\(.severity) \(.rule) \([.ports[] | "\(.name)/\(.port)"] | join(" "))"'; }
verdict() { jq -r '"\(.status) \(.complete)"'; }
