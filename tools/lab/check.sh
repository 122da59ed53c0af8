# SPDX-License-Identifier: MIT
# `hetacc lab check`: builds the learner's module and the tests, has the proctor
# run them in a guest, and explains the first failure.
# shellcheck shell=bash disable=SC2154 # lab sets source, and the plan's variables

# Seconds for a guest to boot or unload, and for it to say more of a hang.
boot_seconds=300 last_words_seconds=5

# The compiler's messages name the learner's files, not their copies in the cache.
build_module() {
	local kdir line status=0

	kdir=$("$source/tools/vm/kernel" "$kernel")/build
	module=$("$source/tools/vm/module" "$kdir" "$folder" 2>"$work/build") || status=$?
	while IFS= read -r line; do
		[[ $line == make* ]] || echo "${line//"$cache"\/module\/+([^\/])\/src/"$folder"}"
	done <"$work/build"
	((status == 0)) || fail "the driver does not compile"
	cp "$module" "$folder/hetacc.ko"
}

# The tests are hetacc's own, with less patience for a driver that never answers.
build_tests() {
	local name headers patience=8
	local -a cc

	headers=$("$source/tools/vm/kernel" source)/tools/testing/selftests
	[[ $kernel != debug ]] || patience=25
	cc=(gcc -w -D_GNU_SOURCE "-DPATIENCE=($patience * SECOND)"
		-I"$source" -isystem "$headers")
	cd "$work" || exit
	"${cc[@]}" -c "$source"/tests/kselftest/lib/*.c
	for name in "${tests[@]%%:*}"; do
		[[ -e $name ]] || "${cc[@]}" "$source/tests/kselftest/$name.c" ./*.o -o "$name"
	done
}

# program NAME SOURCE...: adds a program that must print what NAME.expected holds.
program() {
	local name=${1##*/}

	"$hetcc" -O2 "${@:2}" -o "$work/$name" || fail "$name does not compile"
	cp "$1.expected" "$work"
	tests+=("$name")
}

# A plan may put others in their place.
programs() {
	local at=$source/examples

	program "$at/cuda/vector_add" "$at/cuda/vector_add.cu"
	program "$at/bang/cycle_add" "$at"/bang/cycle_add/*.@(mlu|cpp)
	program "$at/ascend/hello" "$at"/ascend/hello/*
}

fail() {
	echo "Not solved yet: $*."
	echo "For help: hetacc lab hint $number"
	exit 1
}

# Follows the proctor. Leaves the test that did not pass in $running, and why in
# $verdict; what it printed is in $work/output.
follow() {
	local word rest seconds=$boot_seconds

	while :; do
		read -r -t "$seconds" word rest || {
			(($? < 128)) || verdict=${verdict:-hung}
			return 0
		}
		case $word in
		run) running=$rest seconds=$((2 * test_seconds)) ;;
		ok) echo "ok    $running" && running='' ;;
		hung) verdict=hung seconds=$last_words_seconds ;;
		failed) verdict=failed ;;
		esac
	done
}

run_guest() {
	local guest

	mkfifo "$work/progress"
	(cd "$work" && exec "$HETACC_ROOT/bin/hetacc" vm --verbose --kernel "$kernel" \
		--module "$module" -- "$source/tools/lab/proctor" "$test_seconds" \
		"${tests[@]}") </dev/null >"$work/progress" 2>"$work/console" &
	guest=$!
	trap 'kill $guest; exit 130' INT TERM HUP
	follow <"$work/progress"
	kill $guest 2>/dev/null || true
	wait $guest 2>/dev/null || guest_status=$?
	trap - INT TERM HUP
}

# Shows what a kselftest complained of, each time with the line that it names.
explain_test() {
	local line file at=$source/tests/kselftest

	if [[ $running != *:* ]]; then
		diff -u --label expected --label printed "$work/$running.expected" "$work/output" || true
		return
	fi
	echo "The test is at $(grep -Hn "(${running#*:}[,)]" "$at/${running%:*}.c" | cut -d: -f1,2)"
	grep -aE '^# ' "$work/output" | grep -avE '^# +(Starting|RUN|FAIL|Totals)' |
		head -n 12 | while read -r _ line; do
		if [[ $line == *device_is_unused* ]]; then
			echo "  The test's process has gone, but the driver still holds memory for it."
			[[ $kernel == debug ]] ||
				echo "  'hetacc lab check --kernel debug' shows where that was allocated."
			continue
		fi
		echo "  ${line#"$at/"}"
		[[ $line =~ ^([^:]+\.[ch]):([0-9]+): ]] || continue
		file=${BASH_REMATCH[1]}
		[[ $file == /* ]] || file=$at/$file
		[[ ! -e $file ]] || sed -n "${BASH_REMATCH[2]}s/^\s*/      > /p" "$file"
	done || true
}

check() {
	local other='' running='' verdict='' guest_status=0 test_seconds=30
	local folder module hetcc=$HETACC_ROOT/bin/hetcc report

	[[ ${1:-} != --kernel || $# -lt 2 ]] || { other=$2 && shift 2; }
	(($# == 2)) || usage_error "check takes an exercise's number and its folder"
	choose "$1"
	kernel=${other:-$kernel} folder=$2
	[[ $kernel == @(6.1|6.12|debug) ]] ||
		usage_error "no kernel is called '$kernel'; choose 6.1, 6.12 or debug"
	[[ $kernel != debug ]] || test_seconds=90
	[[ -e $folder/Kbuild ]] ||
		usage_error "$folder has no driver; 'hetacc lab start $number DIR' makes one"
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT

	echo "Exercise $number: $title"
	build_module
	(build_tests)
	programs
	run_guest

	[[ -z $running ]] || echo "FAIL  $running"
	[[ $verdict != failed ]] || explain_test
	report=$("$source/tools/lab/report" "$module" "$folder" "$work")
	[[ -z $report ]] || printf '\n%s\n\n' "$report"
	case $verdict in
	hung) fail "${running:-the guest} hung" ;;
	failed) fail "$running failed" ;;
	esac
	((guest_status == 0)) ||
		fail "$(sed -n 's/^hetacc vm: //p' "$work/console" | tail -n 1)${running:+ during $running}"
	echo "Solved."
}
