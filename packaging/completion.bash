# SPDX-License-Identifier: LGPL-2.1-only
# shellcheck shell=bash

# Completes kslatency's commands, options and metrics from its own help, and else file names.

# _kslatency_names PROGRAM SECTION: the first words in that section of the help.
_kslatency_names() {
	"$1" --help 2>/dev/null | sed -n "/^$2:/,/^\$/s/^  \([a-z][^ ]*\).*/\1/p"
}

_kslatency() {
	local program=${1/#\~/$HOME} word=$2 option=$3 command=${COMP_WORDS[1]} words='' before=''

	# Bash splits --format=json into three words.
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}

	if [[ $option == -m || $option == --metric ]]; then
		before=${word%"${word##*,}"}
		words=$(_kslatency_names "$program" Metrics)
	elif [[ $option == -f || $option == --format ]]; then
		words='text json csv'
	elif ((COMP_CWORD == 1)) && [[ $word == -* ]]; then
		words='--help --version'
	elif ((COMP_CWORD == 1)) || [[ $command == help ]]; then
		words=$(_kslatency_names "$program" Commands)
	elif [[ $word == -* ]]; then
		words=$("$program" "$command" --help 2>/dev/null |
			sed -En 's/^  (-., |    )(--[a-z-]+).*/\2/p')
	fi
	mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "${word#"$before"}")
}

complete -o default -F _kslatency kslatency
