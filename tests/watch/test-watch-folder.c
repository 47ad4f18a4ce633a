// SPDX-License-Identifier: LGPL-2.1-only

/* A run's folder: whose it is, what it refuses, and a full disk. */
#include "tests/watch/machine.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define STEP (250 * MS)
#define USER 1234
#define STRANGER "4321"

static struct replay *replay_into(const char *folder)
{
	struct replay *replay =
		replay_spikes(5000, SPIKES({1, 2000, .length = 20}, {1, 4000, .length = 30}));

	replay->settings.folder = folder;
	return replay;
}

static void assert_folder_refused(const char *folder, const char *message)
{
	struct replay *replay = replay_into(folder);

	assert_false(replay_until(replay, INT64_MAX, STEP));
	assert_contains(replay->error.message, message);
	replay_free(replay);
}

static void watch_into(const char *folder)
{
	struct replay *replay = replay_into(folder);

	replay_all(replay, STEP);
	assert_clips(replay, "30 20");
	replay_free(replay);
}

TEST(only_the_owner_can_read_it)
{
	watch_into("private/");
	assert_string_equal(output_of("stat -c %a private private/*"), "700\n600\n600\n600\n");
}

TEST(an_earlier_run_is_never_overwritten)
{
	output_of("mkdir earlier && touch plain");
	watch_into("earlier");
	assert_folder_refused("earlier", "earlier is not empty");
	assert_folder_refused("plain", "Not a directory");
	assert_folder_refused("no/such", "No such file");
	assert_folder_refused("", "no name for a new folder");
	assert_string_equal(output_of("ls earlier"), "summary.json\nworst-1.dat\nworst-2.dat\n");
}

TEST(two_watches_do_not_share_one_and_an_unused_one_is_removed)
{
	struct replay *first = replay_into("shared");

	assert_true(replay_until(first, 0, STEP));
	assert_folder_refused("shared", "another watch");
	replay_free(first);
	assert_int_not_equal(access("shared", F_OK), 0);
}

TEST(a_link_inside_it_is_not_followed)
{
	struct replay *replay = replay_into("linked");

	assert_true(replay_until(replay, 0, STEP));
	output_of("echo mine >precious && ln -s ../precious linked/worst-1.dat");
	assert_true(replay_until(replay, 3000 * MS, STEP));
	assert_clips(replay, "20");
	output_of("ln -s ../precious linked/.summary.new");
	assert_false(replay_until(replay, INT64_MAX, STEP));
	assert_string_equal(output_of("cat precious"), "mine\n");
	replay_free(replay);
}

/* Only root can give files away, and only root is this careful. */
TEST(root_hands_it_to_the_user_and_trusts_nobody_else)
{
	if (geteuid() != 0 || shell("touch probe && chown " STRANGER " probe").status != 0)
		skip();

	struct replay *replay = replay_into("given");

	replay->settings.sets_owner = true;
	replay->settings.uid = replay->settings.gid = USER;
	replay_all(replay, STEP);
	replay_free(replay);
	assert_string_equal(output_of("stat -c %u:%g given given/* | uniq"), "1234:1234\n");
	output_of("mkdir target theirs && ln -s target planted && ln -s target own && "
		  "chown -h " STRANGER " planted theirs");
	assert_folder_refused("planted", "another user's link");
	assert_folder_refused("planted/", "another user's link");
	assert_folder_refused("planted/run", "another user's link");
	assert_folder_refused("theirs", "belongs to another user");
	assert_string_equal(output_of("ls -A target"), "");
	watch_into("own/run");
}

TEST(a_full_disk_loses_nothing_that_was_caught)
{
	struct replay *replay = replay_into("full");
	struct rlimit usual;

	assert_true(replay_until(replay, 3000 * MS, STEP));
	signal(SIGXFSZ, SIG_IGN);
	assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
	assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);

	bool stepped = replay_until(replay, INT64_MAX, STEP);
	bool finished = ksl_watch_finish(replay->watch, NULL);

	assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
	assert_false(stepped || finished);
	assert_contains(replay->error.message, "cannot write to full: File too large");
	assert_clips(replay, "20");
	replay_free(replay);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_the_owner_can_read_it),
		cmocka_unit_test(an_earlier_run_is_never_overwritten),
		cmocka_unit_test(two_watches_do_not_share_one_and_an_unused_one_is_removed),
		cmocka_unit_test(a_link_inside_it_is_not_followed),
		cmocka_unit_test(root_hands_it_to_the_user_and_trusts_nobody_else),
		cmocka_unit_test(a_full_disk_loses_nothing_that_was_caught),
	};

	return RUN_IN_SHELL(tests);
}
