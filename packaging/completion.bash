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

	# These take no file. compopt fails unless bash itself is completing.
	case $option in
	-[mtcpbnfe] | --metric | --task | --row | --cpu | --from | --to | --arch | --tick-rate | --pair | \
		--budget | --by | --sort | --top | --above | --margin | --format | --keep | --for | \
		--user | --event | --buffer-size)
		compopt +o default 2>/dev/null || true
		;;
	esac

	if [[ $option == -m || $option == --metric ]]; then
		before=${word%"${word##*,}"}
		words=$(_kslatency_names "$program" Metrics)
	elif [[ $option == -f || $option == --format ]]; then
		words='text json csv'
		[[ $command == report ]] && words+=' html summary'
		[[ $command == check || $command == compare ]] && words+=' html junit'
	elif [[ $option == --by && $command == explain ]]; then
		words='function'
	elif [[ $option == --by ]]; then
		words='row task name class cpu prio pattern'
	elif [[ $option == --sort ]]; then
		words='max count min mean total stddev p50 p90 p99 p999 missed period jitter name prio'
	elif [[ $option == --arch ]]; then
		words='x86_64 i686 aarch64 arm riscv64 ppc64le s390x'
	elif [[ $option == --user ]]; then
		words=$(compgen -u)
	elif [[ $option == --above && $command != watch ]]; then
		words=p99
	elif [[ $option == -n || $option == --top ]]; then
		words=all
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
