package cli

import "testing"

func TestFlagsToRepeat(t *testing.T) {
	for _, tc := range []struct {
		problem, stack string
		sandbox        bool
		want           string
	}{
		{"run `purlin config set --secret token VALUE`", "prod", false, "--stack prod"},
		{"run `purlin state rm db`", "prod", true, "--stack prod --sandbox"},
		{"run `purlin destroy`", "dev", true, "--sandbox"},
		{"run `purlin config set --stack prod a b`, and then `purlin up`", "prod", false, "--stack prod"},
		{"run `purlin config set --stack prod a b`", "prod", false, ""},
		{"run `purlin config set a b`", "dev", false, ""},
		{"run `purlin add storage/v1:Bucket`, or `purlin stack new prod`", "prod", true, ""},
	} {
		if got := flagsToRepeat(tc.problem, tc.stack, tc.sandbox); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.problem, got, tc.want)
		}
	}
}
