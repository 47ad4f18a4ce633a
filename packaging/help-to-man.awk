# SPDX-License-Identifier: LGPL-2.1-only
#
# Turns a part of `kslatency [COMMAND] --help` into roff. `part` is one of:
#   names    the commands' bare names
#   command  one command's usage, details, options and examples
#   options  all options, the metrics and the exit status

function escaped(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	gsub(/'/, "\\(aq", text)
	sub(/^ +/, "", text)
	return "\\&" text
}

# An entry's text starts at TEXT_COLUMN of cli/help.c, or at the first blank after it.
function entry(line,    width, term) {
	width = 23 + index(substr(line, 24), " ")
	term = substr(line, 1, width)
	sub(/ +$/, "", term)
	if (term != "")
		print ".TP\n.B " escaped(term)
	print escaped(substr(line, width + 1))
}

function is_reference(name) {
	return name != "" && name != "Commands" && name != "Examples"
}

/^$/ { section = ""; next }
/^[A-Z][A-Za-z ]*:$/ { section = substr($0, 1, length($0) - 1); title = 1 }

part == "names" && section == "Commands" && !title { print $1 }

part == "command" {
	if (sub(/^Usage: /, ""))
		print ".SS " escaped($0)
	else if (section == "Examples")
		print (title ? ".PP\nExamples:" : ".br\n.B " escaped($0))
	else if (section == "")
		print escaped($0)
	else if (match($0, /^  (-., |    )--[a-z-]+/))
		print (listed++ ? "" : ".PP\nOptions:\n") ".B " escaped(substr($0, 7, RLENGTH - 6))
}

part == "options" {
	if (/^The exit status/) {
		print ".SH EXIT STATUS"
		section = "Status"
	}
	if (section == "Status")
		print (/--help/ ? "." : escaped($0))
	else if (section == "Metrics" && title)
		print ".SH METRICS"
	else if (is_reference(section) && title)
		print ".SS " section
	else if (is_reference(section))
		entry($0)
}

{ title = 0 }
